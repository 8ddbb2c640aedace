format: 1
title: Programming the Markov blanket
order: 110

statement: |
  The list `edges` holds the arrows of a network as `(parent, child)` pairs. A variable's Markov
  blanket is the smallest set of others that makes it independent of all the rest.

parts:
  function:
    ask: Write `markov_blanket(edges, node)`, which returns a set of names.
    kind: code
    function: markov_blanket
    inputs:
      size: between(3, 8)
      edges: random_dag(size)
      node: pick(DAG(edges).nodes)
      neighbours: set(parents(edges, node)) | set(children(edges, node))
    arguments: [edges, node]
    examples:
      - size: 3
      - size: 5
    edge_cases:
      - size: 2
    answer: set(markov_blanket(edges, node))
    model: |
      def markov_blanket(edges, node):
          parents = {a for a, b in edges if b == node}
          children = {b for a, b in edges if a == node}
          other_parents = {a for a, b in edges if b in children} - {node}
          return parents | children | other_parents
    hints: Observing a child opens a path to each of its other parents.
    mistakes:
      other_parents_overlooked: neighbours => These are only the parents and children. The children's other parents belong too.
      parents_only: set(parents(edges, node)) => The parents screen a variable off from its non-descendants, but not from its children.
      variable_itself_included: set(markov_blanket(edges, node)) | ({node} if len(children(edges, node)) > 0 else set())
        => The variable is a parent of its own children, but is not part of its own blanket.

solution: |
  A variable appears only in its own table and in those of its children. The other variables of
  those tables are its parents, its children and its children's other parents. Given these, every
  other table is a constant.
