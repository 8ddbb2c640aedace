format: 1
title: Programming the product of two factors
order: 80

statement: |
  A factor is a dict of two things. `"variables"` lists the names of its variables, and `"table"`
  maps each tuple of their values, in that order, to a number. In the factor that you return, the
  variables may be in any order.

parts:
  function:
    ask: Write `multiply(f, g)`, which returns the product of two factors.
    kind: code
    function: multiply
    inputs:
      sizes: >
        {name: pick([2, 2, 3]) for name in "ABCD"}
      first: sample("ABCD", between(1, 2))
      second: sample("ABCD", between(1, 3))
      f: >
        Factor({name: range(sizes[name]) for name in first},
               [between(1, 9) for _ in range(prod([sizes[name] for name in first]))])
      g: >
        Factor({name: range(sizes[name]) for name in second},
               [between(1, 9) for _ in range(prod([sizes[name] for name in second]))])
      both: factor_product([f, g])
    arguments: [f, g]
    examples:
      - {sizes: {"A": 2, "B": 2}, first: ["A"], second: ["B"]}
      - {sizes: {"A": 2, "B": 2}, first: ["A", "B"], second: ["B"]}
    edge_cases:
      - {first: ["A", "B"], second: ["B", "A"]}
      - first: []
    answer: both
    model: |
      def multiply(f, g):
          variables = f["variables"] + [v for v in g["variables"] if v not in f["variables"]]
          table = {}
          for f_row, p in f["table"].items():
              for g_row, q in g["table"].items():
                  values = dict(zip(f["variables"], f_row))
                  if all(values.setdefault(v, x) == x for v, x in zip(g["variables"], g_row)):
                      table[tuple(values[v] for v in variables)] = p * q
          return {"variables": variables, "table": table}
    hints:
      - The product is over every variable of either factor, each taken once.
      - Combine two rows only if they agree on the variables that they share.
    mistakes:
      added_for_multiplied:
        answer: >
          Factor(both.states, [f.value(dict(zip(both.variables, row)))
                               + g.value(dict(zip(both.variables, row))) for row in both.table])
        say: This adds the two values. A product of factors multiplies them.
      normalised_early: both.normalize() => This normalises the product. A factor need not sum to 1.

solution: |
  Each assignment of all the variables picks one row of each factor, and gets the product of their
  numbers: $(f \cdot g)(x, y, z) = f(x, y)\,g(y, z)$.
