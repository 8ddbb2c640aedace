format: 1
title: Conditioning by slicing a table
order: 40

stories: # the first value of Y never goes with the second value of Z
  - {unit: a cinema ticket, about: [who it is for, the screen, the film's language],
     states: [[child, adult, senior], [small, large], [original, dubbed]]}
  - {unit: a rail journey, about: [its purpose, the train, the class of the seat],
     states: [[work, study, leisure], [local, express], [second, first]]}
  - {unit: an order at a pizzeria, about: [the size, how it is served, how it is paid for],
     states: [[small, medium, large], [delivery, eat-in], [card, cash]]}

params:
  cells: random_joint([3, 3], step=0.01, least=0.03)
  joint: >
    [[[a, 0], [b, c]] for a, b, c in cells]
  y: between(0, 1)
  x: between(0, 2)
  is_x: event(dict(X=story.states[0][x]))
  is_z: event(dict(Z=story.states[2][0]))
  seen: f"Y = {story.states[1][y]} and Z = {story.states[2][0]}"
  never: event(dict(Y=story.states[1][0], Z=story.states[2][1]))
  terms: >
    [f"P({is_x} | {never})", f"P({never} | {is_x})", f"P({is_x}, {never})"]
  agreeing: >
    table_slice(joint, {1: y, 2: 0})
  column: >
    table_slice(joint, {2: 0})

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.about[0] }}, $Y$ is {{ story.about[1] }}
  and $Z$ is {{ story.about[2] }}. The table gives their joint distribution, $P(X, Y, Z)$.

  {{ three_way_table(joint, "XYZ", story.states) }}

parts:
  evidence:
    ask: You learn that {{ seen }}. What was the probability of this evidence?
    kind: probability
    answer: marginal(joint, [1, 2])[y][0]
    hints: Add the cells that agree with both facts, one for each value of $X$.
    mistakes:
      independence_assumed: marginal(joint, 1)[y] * marginal(joint, 2)[0]
        => This looks like $P(y)\,P(z)$, which is right only for independent variables.
      evidence_left_out: any_of([marginal(joint, 1)[y], marginal(joint, 2)[0]]) when y == 1
        => This looks like the probability of only one of the two facts.

  sliced:
    ask: What is the distribution of $X$ given this evidence?
    kind: distribution
    outcomes: story.states[0]
    answer: >
      condition(joint, {1: y, 2: 0})
    hints:
      - Keep only the three cells that agree with the evidence.
      - Divide each by their total, so that they sum to 1.
    mistakes:
      forgot_to_normalise: agreeing => These look like the cells themselves. Divide them by the probability of the evidence.
      evidence_ignored: marginal(joint, 0) => This looks like $P(X)$. The evidence rules out most of the table.
      evidence_left_out: normalize([sum(row) for row in column]) => This looks like $P(X \mid z)$. The value of $Y$ is known too.

  partly:
    ask: Suppose that you had learnt nothing about $Y$. What is $P(X = {{ story.states[0][x] }} \mid Z = {{ story.states[2][0] }})$?
    kind: probability
    answer: >
      marginal(condition(joint, {2: 0}), 0)[x]
    hints:
      - Now a whole column agrees with the evidence.
      - Sum out $Y$ within that column, and divide by the column's total.
    mistakes:
      forgot_to_normalise: sum(column[x]) => This looks like $P(x, z)$. It still has to be divided by $P(z)$.
      not_summed_out: any_of([cell / sum(flatten(column)) for cell in column[x]])
        => This looks like $P(x, y \mid z)$ for one value of $Y$. Both values are still possible.
      inverse: conditional(sum(column[x]), marginal(joint, 0)[x])
        => This looks like $P(z \mid x)$. Divide by the probability of what is known.

  undefined:
    ask: Which of these is undefined?
    kind: choice
    options: terms
    answer: terms[0]
    hints: Write each as a sum of cells, or as one sum divided by another.
    mistakes:
      zero_taken_as_undefined: any_of(terms[1:])
        => This looks as if 0 was taken to be undefined. An impossible event has the probability 0. Only dividing by 0 is undefined.

solution: |
  Three cells agree with {{ seen }}. Their total is the probability of the evidence:
  {{ join(agreeing, " + ") }} = {{ evidence }}. Divide each by it:

  {{ table(["X", "Cell", "Renormalised"], [[state, cell, f"{cell} / {evidence} {equals(p)}"] for state, cell, p in zip(story.states[0], agreeing, sliced)]) }}

  With only {{ is_z }} known, the slice is a whole column, whose total is
  {{ sum(flatten(column)) }}. Two of its cells have {{ is_x }}, so

  $$P(x \mid z) = \frac{ {{ column[x][0] }} + {{ column[x][1] }} }{ {{ sum(flatten(column)) }} }
  {{ working(partly) }}$$

  Every cell with {{ never }} is 0. That event has probability 0, with or without other evidence.
  To condition *on* it would be to divide by 0, so P({{ is_x }} | {{ never }}) is undefined.
