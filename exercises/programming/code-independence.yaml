format: 1
title: Programming a test of independence
order: 60

statement: |
  The list of lists `joint` is a joint distribution: `joint[x][y]` is $P(X = x, Y = y)$. Its cells
  are floats, so take two numbers to be equal if they differ by less than $10^{-9}$.

parts:
  function:
    ask: Write `independent(joint)`, which returns whether $X$ and $Y$ are independent.
    kind: code
    function: independent
    inputs:
      shape: >
        [between(2, 4), between(2, 4)]
      product: random_joint(shape, independent=yes)
      # Moving probability round four cells keeps the marginals, and every other cell.
      rows: sample(range(shape[0]), 2)
      columns: sample(range(shape[1]), 2)
      shift: pick([0, 0.005])
      joint: >
        [[p + shift * (int(x == rows[0]) - int(x == rows[1]))
                    * (int(y == columns[0]) - int(y == columns[1]))
          for y, p in enumerate(row)] for x, row in enumerate(product)]
    arguments: [joint]
    examples:
      - {shape: [2, 2], shift: 0}
      - {shape: [2, 3], shift: 0.005}
    answer: is_independent(joint)
    model: |
      def independent(joint):
          rows = [sum(row) for row in joint]
          columns = [sum(column) for column in zip(*joint)]
          return all(
              abs(joint[x][y] - p * q) < 1e-9
              for x, p in enumerate(rows)
              for y, q in enumerate(columns)
          )
    hints: Work out both marginals first. Then compare every cell with their product.
    mistakes:
      one_cell_checked: joint[0][0] == product[0][0] => This checks only the first cell. The product rule must hold in every cell.
      one_cell_taken_as_enough: shift == 0 or shape != [2, 2]
        => This is satisfied by one cell that fits. The product rule must hold in every cell.

solution: |
  $X$ and $Y$ are independent if $P(x, y) = P(x)\,P(y)$ for every $x$ and $y$. One cell that breaks
  the rule shows dependence, but one that keeps it shows nothing.
