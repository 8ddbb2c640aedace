format: 1
title: From a joint table to a conditional one
difficulty: easy
order: 30

stories:
  - {unit: a train, x: the time of day, y: its arrival, rows: [peak, off-peak], columns: [early, on time, late]}
  - {unit: a plant in a nursery, x: where it stands, y: its height, rows: [sun, shade], columns: [short, medium, tall]}
  - {unit: a café's customer, x: the day, y: the drink, rows: [weekday, weekend], columns: [coffee, tea, juice]}

params:
  first: pick([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
  given: [random_distribution(3, step=0.1) for row in story.rows]
  joint: chain_joint([first, 1 - first], given)

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.x }} and $Y$ is {{ story.y }}. The table gives
  their joint distribution, $P(X, Y)$.

  {{ joint_table(joint, "X", "Y", story.rows, story.columns) }}

parts:
  x:
    ask: What is the marginal distribution of $X$?
    kind: distribution
    outcomes: story.rows
    answer: marginal(joint, 0)
    hints: Add along each row.
    diagnose: yes

  conditional:
    ask: Fill in the conditional probability table $P(Y \mid X)$.
    kind: table
    columns: Y
    answer: Factor(dict(X=story.rows, Y=story.columns), [[p / total for p in row] for row, total in zip(joint, x)])
    weight: 2
    hints: Each row is the distribution of $Y$ for one value of $X$, so each row must sum to 1.
    mistakes:
      forgot_to_normalise: joint => This looks like the joint table. Divide each cell by the probability of what is given.
      inverse: transpose([normalize(column) for column in transpose(joint)])
        => This looks like $P(X \mid Y)$. Divide each cell by the total of its row, not of its column.

solution: |
  The rows total {{ x[0] }} and {{ x[1] }}, which is $P(X)$. Since $P(y \mid x) = P(x, y) / P(x)$, divide
  each cell by its row's total. The first is ${{ joint[0][0] }} \div {{ x[0] }} = {{ given[0][0] }}$.

  {{ cpt_table("Y", story.columns, dict(X=story.rows), given) }}

  A joint table sums to 1 as a whole, and a conditional one in each row.
