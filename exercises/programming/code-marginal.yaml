format: 1
title: Programming a marginal
difficulty: easy
order: 40

statement: |
  The list of lists `joint` is a joint distribution: `joint[x][y]` is $P(X = x, Y = y)$.

parts:
  function:
    ask: >
      Write `marginal(joint, axis)`, which returns a list: the distribution of $X$ if `axis` is 0,
      and of $Y$ if it is 1.
    kind: code
    function: marginal
    inputs:
      shape: >
        [between(2, 4), between(2, 4)]
      joint: random_joint(shape)
      axis: pick([0, 1])
    arguments: [joint, axis]
    examples:
      - {shape: [2, 2], axis: 0}
      - {shape: [2, 3], axis: 1}
    edge_cases:
      - shape: [1, 3]
      - shape: [3, 1]
    answer: marginal(joint, axis)
    model: |
      def marginal(joint, axis):
          lines = joint if axis == 0 else zip(*joint)
          return [sum(line) for line in lines]
    hints: $P(X = x)$ is the total of row $x$.
    mistakes:
      other_axis: marginal(joint, 1 - axis)
        => This is the other variable's distribution. Here `axis` is the one to keep, whereas numpy's `sum` takes the one to sum out.
      always_added_along_the_rows: marginal(joint, 0) => This always adds along the rows. For $Y$, add down the columns.
      averaged_for_summed: >
        [total / shape[1 - axis] for total in marginal(joint, axis)] => This averages the cells. The probabilities of disjoint events add.

solution: |
  Sum out the variable that is not wanted: $P(x) = \sum_y P(x, y)$ is the total of a row, and
  $P(y) = \sum_x P(x, y)$ the total of a column.
