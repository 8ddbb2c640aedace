format: 1
title: Testing a table for independence
order: 110

stories:
  - {unit: a loaf from a bakery, x: the oven, y: its weight, rows: [gas, electric], columns: [low, right, high]}
  - {unit: a reply to a survey, x: where the person lives, y: the reply, rows: [town, village], columns: [yes, no, unsure]}
  - {unit: a fish from a lake, x: where it was caught, y: the species, rows: [north, south], columns: [perch, pike, trout]}
  - {unit: a request to a server, x: the data centre, y: the speed of the reply, rows: [east, west], columns: [fast, fair, slow]}

params:
  products: independent_joint([random_distribution(n, step=0.1, least=0.2) for n in [2, 3]])
  # Moving probability round a rectangle keeps the marginals, and leaves one column as it was.
  moved: pick([0, 0.01, 0.02, 0.03], weights=[3, 1, 1, 1])
  signs: pick([[0, -1, 1], [0, 1, -1], shuffle([-1, 0, 1])])
  joint: >
    [[p + way * sign * moved for p, sign in zip(cells, signs)]
     for cells, way in zip(products, [1, -1])]
  differing: >
    [(i, j) for i, j in assignments([0, 1], [0, 1, 2]) if joint[i][j] != products[i][j]]

statement: |
  For {{ story.unit }}, picked at random, $X$ is {{ story.x }} and $Y$ is {{ story.y }}. The table
  gives their joint distribution exactly.

  {{ joint_table(joint, "X", "Y", story.rows, story.columns) }}

parts:
  x:
    ask: What is the marginal distribution of $X$?
    kind: distribution
    outcomes: story.rows
    answer: marginal(joint, 0)
    hints: Add along each row.
    diagnose: yes
    mistakes:
      conditional: None # under independence, it equals the marginal

  y:
    ask: What is the marginal distribution of $Y$?
    kind: distribution
    outcomes: story.columns
    answer: marginal(joint, 1)
    hints: Add down each column.
    diagnose: yes
    mistakes:
      conditional: None # under independence, it equals the marginal

  independent:
    ask: Are $X$ and $Y$ independent?
    kind: boolean
    answer: is_independent(joint)
    hints:
      - Independence means that $P(x, y) = P(x)\,P(y)$ for every $x$ and $y$.
      - One cell that differs from its product settles the question. One that agrees does not.
    mistakes:
      one_cell_checked: (0, 0) not in differing => This looks as if only one cell was compared with its product. All must agree.
      equal_rows_expected: joint[0] == joint[1]
        => This looks as if the rows were expected to be equal. Independence asks only that they be in the same proportions.

solution: |
  Add up the rows and the columns.

  {{ joint_table(joint, "", "", story.rows, story.columns, margins=yes, marked=differing) }}

  Under independence, each cell is its row's total times its column's total. For the first cell
  that is ${{ x[0] }} \times {{ y[0] }} = {{ products[0][0] }}$, and it holds {{ joint[0][0] }}.
  {{ "That difference is enough to settle the question." if (0, 0) in differing else "They agree, but one cell does not settle the question." }}
  These are all the products of the marginals:

  {{ joint_table(products, "", "", story.rows, story.columns, marked=differing) }}

  {{ "The two tables agree in every cell, so the variables are independent." if independent else "The marked cells differ, so the variables are not independent." }}

explore: joint-table
