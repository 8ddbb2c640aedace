format: 1
title: Programming conditioning
difficulty: easy
order: 50

statement: |
  The list of lists `joint` is a joint distribution: `joint[x][y]` is $P(X = x, Y = y)$. You learn
  that $Y$ has the value `y`, which had a probability above 0.

parts:
  function:
    ask: Write `condition(joint, y)`, which returns $P(X \mid Y = y)$ as a list.
    kind: code
    function: condition
    inputs:
      shape: >
        [between(2, 4), between(2, 4)]
      joint: random_joint(shape)
      y: between(0, shape[1] - 1)
    arguments: [joint, y]
    examples:
      - shape: [2, 2]
      - shape: [3, 2]
    edge_cases:
      - shape: [1, 3]
      - shape: [3, 1]
    answer: >
      condition(joint, {1: y})
    model: |
      def condition(joint, y):
          column = [row[y] for row in joint]
          return [p / sum(column) for p in column]
    hints: Keep the cells that agree with what you have learnt, then make them sum to 1.
    mistakes:
      forgot_to_normalise: >
        table_slice(joint, {1: y}) => This is the slice $P(X, Y = y)$. Divide it by its total, $P(Y = y)$.
      other_axis: >
        condition(joint, {0: y}) when y < shape[0] => This conditions on $X$. The values of $Y$ are the columns.
      inverse: >
        [row[y] / sum(row) for row in joint] => This is $P(Y = y \mid X)$. Divide by the column's total, not by each row's.

solution: |
  Take the column for $y$, and divide it by its total:
  $P(x \mid y) = P(x, y) / \sum_{x'} P(x', y)$.
