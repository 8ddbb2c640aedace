format: 1
title: Conditional independence in a table
difficulty: hard
order: 120

stories:
  - {unit: a basket at a grocer's, about: [whether it holds bread, whether it holds cheese, the time of day], z: [day, evening]}
  - {unit: an hour in a garden, about: [whether a robin is heard, whether a wren is heard, the season], z: [spring, autumn]}
  - {unit: a pot from a pottery, about: [whether it is glazed, whether it has a handle, the clay], z: [red, white]}

params:
  z: pick([[0.2, 0.8], [0.4, 0.6], [0.5, 0.5], [0.6, 0.4], [0.8, 0.2]])
  screened: flip(0.4) # a move often leaves a cell at 0, which evens this out
  unrelated: flip(0.47)
  x_given: sample([tenths / 10 for tenths in range(1, 10)], 2)
  y_drawn: sample([tenths / 10 for tenths in range(1, 10)], 2)
  y_given: y_drawn[:1] * 2 if unrelated else y_drawn
  # What is moved onto a slice's diagonal ties X to Y there. Opposite moves cancel overall.
  ways: pick([[1, -1], [-1, 1]] if unrelated else [[0, 1], [0, -1], [1, 0]])
  moved: 0 if screened else pick([0.01, 0.02])
  layers: >
    [independent_joint([[p, 1 - p], [q, 1 - q]]) for p, q in zip(x_given, y_given)]
  joint: >
    [[[z[k] * layers[k][i][j] + (-1) ** (i + j) * ways[k] * moved for k in [0, 1]]
      for j in [0, 1]] for i in [0, 1]]
  first: >
    table_slice(joint, {2: 0})
  given: >
    [condition(joint, {2: k}) for k in [0, 1]]
  overall: marginal(joint, [0, 1])
  gap: abs(overall[0][0] - sum(overall[0]) * marginal(joint, 1)[0])

require:
  - min(flatten(joint)) > 0
  - unrelated or gap >= 0.005 # wide enough to survive rounding

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.about[0] }}, $Y$ is {{ story.about[1] }}
  and $Z$ is {{ story.about[2] }}. The table gives their joint distribution exactly.

  {{ three_way_table(joint, "XYZ", [["yes", "no"], ["yes", "no"], story.z]) }}

parts:
  x:
    ask: What is $P(X = \text{yes} \mid Z = {{ story.z[0] }})$?
    kind: probability
    answer: marginal(given[0], 0)[0]
    hints: Work within one column. Add its cells for which $X$ is yes, and divide by its total.
    mistakes:
      forgot_to_normalise: sum(first[0]) => This looks like $P(x, z)$. It still has to be divided by $P(z)$.

  y:
    ask: What is $P(Y = \text{yes} \mid Z = {{ story.z[0] }})$?
    kind: probability
    answer: marginal(given[0], 1)[0]
    mistakes:
      forgot_to_normalise: first[0][0] + first[1][0] => This looks like $P(y, z)$. It still has to be divided by $P(z)$.

  x_alone:
    ask: What is $P(X = \text{yes})$, when $Z$ is not known?
    kind: probability
    answer: marginal(joint, 0)[0]
    hints: Add every cell in which $X$ is yes, in both columns.
    mistakes:
      slice: any_of([sum(first[0]), sum(overall[0]) - sum(first[0])])
        => This looks like the cells of one column only. Both values of $Z$ are possible.

  conditionally:
    ask: Are $X$ and $Y$ conditionally independent given $Z$?
    kind: boolean
    answer: is_independent(joint, 0, 1, given=2)
    hints:
      - The test is $P(x, y \mid z) = P(x \mid z)\,P(y \mid z)$, for every value of $Z$.
      - With two values each for $X$ and $Y$, one cell settles a column. There are two columns.
    mistakes:
      one_slice_checked: is_independent(given[0]) => This looks as if only the first value of $Z$ was tested. The test must hold for both.

  marginally:
    ask: Are $X$ and $Y$ independent when $Z$ is not known?
    kind: boolean
    answer: is_independent(joint, 0, 1)
    hints: Sum out $Z$, and test the table of four cells that is left.

solution: |
  The columns total {{ z[0] }} and {{ z[1] }}. Divide each by its total to get $P(X, Y \mid z)$:

  {{ figures([joint_table(cells, "X", "Y", ["yes", "no"], ["yes", "no"], margins=yes, marked=[(0, 0)], caption=f"Given Z = {state}", digits=4) for cells, state in zip(given, story.z)]) }}

  The first table's margins answer parts 1 and 2. Compare each marked cell with the product of its margins. In a table of four cells, if one agrees
  then all do.

  {{ bullets([f"Given {state}: {sum(t[0])} × {t[0][0] + t[1][0]} = {sum(t[0]) * (t[0][0] + t[1][0])}, and the cell is {rounded(t[0][0])}." for t, state in zip(given, story.z)]) }}

  So $X$ and $Y$ are {{ "" if conditionally else "not" }} conditionally independent given $Z$. With
  $Z$ summed out instead:

  {{ joint_table(overall, "X", "Y", ["yes", "no"], ["yes", "no"], margins=yes, marked=[(0, 0)]) }}

  Here {{ sum(overall[0]) }} × {{ marginal(joint, 1)[0] }} =
  {{ sum(overall[0]) * marginal(joint, 1)[0] }}, and the cell is {{ overall[0][0] }}, so they are
  {{ "" if marginally else "not" }} independent when $Z$ is not known. Neither kind of independence
  implies the other.

explore: joint-table(joint=overall)
