format: 1
title: Programming summing out
order: 90

statement: |
  A factor is a dict of two things. `"variables"` lists the names of its variables, and `"table"`
  maps each tuple of their values, in that order, to a number. In the factor that you return, the
  variables may be in any order.

parts:
  function:
    ask: Write `sum_out(factor, variable)`, which returns the factor with that variable summed out.
    kind: code
    function: sum_out
    inputs:
      states: >
        {name: range(pick([2, 2, 3])) for name in sample("ABCD", between(2, 3))}
      factor: Factor(states, [between(1, 9) for _ in range(prod([len(own) for own in states.values()]))])
      variable: pick(states)
      slices: >
        [factor.condition({variable: state}) for state in states[variable]]
    arguments: [factor, variable]
    examples:
      - states: {"A": [0, 1], "B": [0, 1]}
      - states: {"A": [0, 1, 2]}
    edge_cases:
      - states: {"A": [0, 1]}
    answer: factor.marginalize(variable)
    model: |
      def sum_out(factor, variable):
          at = factor["variables"].index(variable)
          table = {}
          for row, value in factor["table"].items():
              rest = row[:at] + row[at + 1 :]
              table[rest] = table.get(rest, 0) + value
          return {"variables": [v for v in factor["variables"] if v != variable], "table": table}
    hints: Rows that differ only in that variable become one row.
    mistakes:
      rows_overwritten_instead_of_added: slices[-1] => Each row has overwritten the one before it. Rows that become one must be added.
      wrong_variable_summed: factor.marginal(variable) => This keeps the variable and sums out all the others.
      normalised_early: factor.marginalize(variable).normalize() => This normalises the result. Summing out only adds.

solution: |
  Drop the variable from each row, and add the numbers of the rows that are then the same:
  $\tau(x) = \sum_y f(x, y)$. Summing out the last variable leaves one number, under the key `()`.
