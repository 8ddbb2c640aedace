format: 1
title: Marginals of a joint table
difficulty: easy
order: 10

stories:
  - {unit: a day in one city, x: the weather, y: the traffic, rows: [dry, wet], columns: [light, moderate, heavy]}
  - {unit: an order in a café, x: the drink, y: the size, rows: [coffee, tea, cocoa], columns: [small, medium, large]}
  - {unit: a visit to a web shop, x: the device, y: the length of the visit, rows: [phone, tablet, laptop], columns: [short, long]}
  - {unit: a parcel, x: the service, y: when it arrives, rows: [standard, express], columns: [early, late]}
  - {unit: a bird at a feeder, x: the species, y: the time of its visit, rows: [finch, robin, sparrow], columns: [dawn, noon, dusk]}

params:
  joint: random_joint([len(story.rows), len(story.columns)], step=0.01, least=0.02)
  row: between(0, len(story.rows) - 1)
  column: between(0, len(story.columns) - 1)

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.x }} and $Y$ is {{ story.y }}. The table
  gives their joint distribution, $P(X, Y)$.

  {{ joint_table(joint, "X", "Y", story.rows, story.columns) }}

parts:
  x:
    ask: What is the marginal distribution of $X$?
    kind: distribution
    outcomes: story.rows
    answer: marginal(joint, 0)
    hints:
      - Each value of $X$ has a row, and the cells of that row are all the ways it can happen.
      - Add along each row, $P(x) = \sum_y P(x, y)$.
    diagnose: yes

  y:
    ask: What is the marginal distribution of $Y$?
    kind: distribution
    outcomes: story.columns
    answer: marginal(joint, 1)
    hints: Add down each column, $P(y) = \sum_x P(x, y)$.
    diagnose: yes

  given:
    ask: What is $P(X = {{ story.rows[row] }} \mid Y = {{ story.columns[column] }})$?
    kind: probability
    answer: conditional(joint[row][column], y[column])
    hints:
      - Only the column for {{ story.columns[column] }} is still possible.
      - Divide one cell by the total of its column.
    mistakes:
      forgot_to_normalise: joint[row][column]
      independence_assumed: x[row]
        => This looks like the marginal of $X$. That would be right if $X$ and $Y$ were independent, but here they are not.
      inverse: conditional(joint[row][column], x[row])
        => This looks like $P(y \mid x)$. Divide by the total of the column, not of the row.

solution: |
  Add along each row for $P(X)$, and down each column for $P(Y)$.

  {{ joint_table(joint, "", "", story.rows, story.columns, margins=yes, marked=[(row, column)]) }}

  For example, $P(X = {{ story.rows[0] }}) = {{ join(joint[0], " + ") }} = {{ x[0] }}$.

  To condition on $Y$, divide the marked cell by the total of its column:

  $$P(X = {{ story.rows[row] }} \mid Y = {{ story.columns[column] }})
  = \frac{ {{ joint[row][column] }} }{ {{ y[column] }} } {{ equals(given) }}$$

explore: joint-table
