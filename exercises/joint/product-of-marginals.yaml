format: 1
title: The joint table of independent variables
difficulty: easy
order: 100

stories:
  - {setting: A game deals each player a piece and a starting place., x: the colour of the piece, y: the starting place, rows: [red, blue],
     columns: [north, south, east]}
  - {setting: A web site tries out new designs on its visitors., x: the layout that a visitor sees, y: the colour of the button,
     rows: [old, new], columns: [green, orange, grey]}
  - {setting: A workshop fits a frame from one supplier with a wheel from another., x: the frame's material, y: the wheel's size,
     rows: [steel, alloy], columns: [small, medium, large]}

params:
  x: random_distribution(2, step=0.05, least=0.15)
  y: random_distribution(3, step=0.1)
  row: between(0, 1)
  column: between(0, 2)
  is_x: f"$X$ is {story.rows[row]}"
  is_y: f"$Y$ is {story.columns[column]}"
  cell: 3 * row + column

statement: |
  {{ story.setting }} $X$ is {{ story.x }} and $Y$ is {{ story.y }}. The two are independent, with
  these distributions.

  {{ table(["$X$", *story.rows], [["$P(X)$", *x]]) }}

  {{ table(["$Y$", *story.columns], [["$P(Y)$", *y]]) }}

parts:
  joint:
    ask: What is the joint distribution, $P(X, Y)$?
    kind: distribution
    outcomes: >
      [join(pair) for pair in assignments(story.rows, story.columns)]
    answer: flatten(independent_joint([x, y]))
    hints: For independent variables, $P(x, y) = P(x)\,P(y)$ in every cell.
    mistakes:
      split_evenly: any_of([[p / 3 for p in x for q in y], [q / 2 for p in x for q in y]])
        => This looks as if one marginal was shared out evenly. Each cell is the probability of its value of $X$ times that of its value of
        $Y$.
      conditional_for_joint: y + y => These look like $P(y \mid x)$. Each still has to be multiplied by $P(x)$.

  either:
    ask: What is the probability that {{ is_x }} or {{ is_y }}, or both?
    kind: probability
    answer: union(x[row], y[column], joint[cell])
    hints:
      - The event covers one row and one column of the joint table.
      - The cell where they cross must be counted only once.
    mistakes:
      independent_taken_as_disjoint: x[row] + y[column]
        => This looks like the sum of the two probabilities. Independent events can happen together, so the sum counts one cell twice.
      both_for_either: joint[cell] => This looks like the probability of both. One of the two is enough.
      exactly_one_for_at_least_one: x[row] + y[column] - 2 * joint[cell]
        => This looks like the probability of exactly one of the two. Both together count too.

  given:
    ask: What is the probability that {{ is_x }}, given that {{ is_y }}?
    kind: probability
    answer: conditional(joint[cell], y[column])
    hints: Divide one cell by the total of its column. Could you have foreseen the result?
    mistakes:
      forgot_to_normalise: joint[cell]
      inverse: y[column] => This looks like $P(y \mid x)$. The question asks for $P(x \mid y)$.

solution: |
  Each cell is the product of its row's and its column's probability. The marked one is
  ${{ x[row] }} \times {{ y[column] }} = {{ joint[cell] }}$.

  {{ joint_table([joint[:3], joint[3:]], "", "", story.rows, story.columns, margins=yes, marked=[(row, column)]) }}

  "{{ is_x }} or {{ is_y }}" covers a row and a column, which share the marked cell:

  $${{ x[row] }} + {{ y[column] }} - {{ joint[cell] }} = {{ either }}$$

  Conditioning gives ${{ joint[cell] }} \div {{ y[column] }} = {{ given }}$, which is the marginal
  again. That is what independence means: to learn $Y$ changes nothing about $X$.

explore: joint-table(joint=independent_joint([x, y]))
