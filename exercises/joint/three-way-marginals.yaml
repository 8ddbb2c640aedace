format: 1
title: Marginals of a three-way table
order: 20

stories:
  - {unit: a journey on a hired bicycle, about: [the kind of bicycle, the rider, the length of the journey],
     states: [[pedal, electric], [member, visitor], [short, long]]}
  - {unit: a loan from a library, about: [the kind of book, the borrower, when the book comes back],
     states: [[fiction, factual], [adult, child], [on time, late]]}
  - {unit: a call to a help desk, about: [the subject, the time of the call, how it ends],
     states: [[billing, technical], [day, night], [solved, open]]}
  - {unit: a tree in a forest, about: [the species, its age, the soil it stands in], states: [[oak, pine], [young, old], [clay, sand]]}

params:
  joint: random_joint([2, 2, 2], step=0.01, least=0.03)
  names: list("XYZ")
  out: between(0, 2)
  kept: sorted({0, 1, 2} - {out})
  side: between(0, 1)
  alone: kept[side]
  cells: assignments([0, 1], [0, 1])
  labels: >
    [", ".join([f"{names[axis]} = {story.states[axis][i]}" for axis, i in zip(kept, cell)])
     for cell in cells]
  slices: >
    [flatten(table_slice(joint, {out: i})) for i in [0, 1]]

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.about[0] }}, $Y$ is {{ story.about[1] }}
  and $Z$ is {{ story.about[2] }}. The eight cells give their joint distribution, $P(X, Y, Z)$.

  {{ three_way_table(joint, names, story.states) }}

parts:
  pair:
    ask: What is the joint distribution of ${{ names[kept[0]] }}$ and ${{ names[kept[1]] }}$ alone?
    kind: distribution
    outcomes: labels
    answer: flatten(marginal(joint, kept))
    hints:
      - The variable to get rid of is ${{ names[out] }}$.
      - Each answer is the sum of two cells that differ only in ${{ names[out] }}$.
    mistakes:
      slice: any_of(slices) => These look like the cells for one value of ${{ names[out] }}$. Add those for both.
      conditional: any_of([normalize(each) for each in slices])
        => This looks like the distribution given one value of ${{ names[out] }}$. For a marginal, add the cells for both of its values, and
        do not divide.
      independence_assumed: flatten(independent_joint([marginal(joint, axis) for axis in kept]))
        => These look like products of two marginals, which is right only for independent variables. Add cells of the table instead.
      wrong_variable_summed: any_of([flatten(marginal(joint, sorted([axis, out]))) for axis in kept])
        => This looks as if another variable was summed out, instead of ${{ names[out] }}$.

  single:
    ask: What is $P({{ names[alone] }} = {{ story.states[alone][0] }})$?
    kind: probability
    answer: marginal([pair[:2], pair[2:]], side)[0]
    hints: You can go on from your first answer, and sum out one more variable.
    mistakes:
      summed_over_one_variable: any_of([p for p, cell in zip(pair, cells) if cell[side] == 0])
        => This looks like the sum of only two cells of the table. Four of them have this value.

  third:
    ask: What is $P({{ names[out] }} = {{ story.states[out][1] }})$?
    kind: probability
    answer: marginal(joint, out)[1]
    hints: Your first answer says nothing about ${{ names[out] }}$, so go back to the full table.
    mistakes:
      averaged_for_summed: sum(slices[1]) / 4
        => This looks like the average of the four cells. The four cells are separate ways for this value to occur, so add them.

solution: |
  To sum out ${{ names[out] }}$, add each two cells that differ only in ${{ names[out] }}$:

  {{ table(["Values", "Sum"], [[label, f"{a} + {b} = {p}"] for label, a, b, p in zip(labels, *slices, pair)]) }}

  A marginal of a marginal is a marginal, so two of these sums give

  $$P({{ names[alone] }} = {{ story.states[alone][0] }})
  = {{ pair[0] }} + {{ pair[1 + side] }} = {{ single }}$$

  The sums have lost ${{ names[out] }}$. For $P({{ names[out] }} = {{ story.states[out][1] }})$, add
  its four cells in the full table: {{ join(slices[1], " + ") }} = {{ third }}.
