format: 1
title: The price of a poor order
difficulty: hard
order: 50

params:
  size: between(4, 5)
  edges: random_dag(size, arrows=size - 1, max_parents=2)
  nodes: sorted(set(flatten(edges)))
  order: shuffle(nodes)
  states: between(2, 4)
  needed: minimal_parents(edges, order)
  last: order[-1]
  turned: [(a, b) for a, b in combinations(order, 2) if (a, b) in edges or (b, a) in edges]
  extra: sorted(set(minimal_edges(edges, order)) - set(turned))
  # For each extra arrow, the other earlier variables, and the path that they leave active.
  reasons: >
    [(a, b, seen, active_paths(edges, a, b, seen)[0]) for a, b in extra
    for seen in [sorted(set(order[:order.index(b)]) - {a})]]

require:
  - 1 <= len(extra) <= 2 and len(turned) + len(extra) < comb(size, 2)

statement: |
  This is the true causal graph of {{ spelled(size) }} variables, which have no independences other
  than those that it shows.

  {{ dag(edges) }}

  You build a new network for the same distribution, adding the variables in the order
  **{{ join(order) }}**. As its parents, each gets the smallest set of earlier variables that makes
  it independent of the other earlier ones.

parts:
  final:
    ask: Which parents does {{ last }} get?
    kind: set
    names: sorted(order[:-1])
    answer: needed[last]
    hints: An earlier variable can be left out if, in the true graph, it is d-separated from {{ last }} given all the other earlier ones.
    mistakes:
      true_graph_copied: parents(edges, last) when len(children(edges, last)) > 0
        => This looks like the parents in the true graph alone. A child that was added earlier also tells you about {{ last }}, so it is
        needed too.
      explaining_away_overlooked: parents(edges, last) + children(edges, last) when last in [b for a, b in extra]
        => This looks like the true neighbours alone. Once a common effect is known, its causes become dependent, so one may need the other
        as a parent.

  graph:
    ask: What are all the arrows of the new network?
    kind: graph
    names: nodes
    answer: >
      [(a, b) for a, b in minimal_edges(edges, order) if b != last] + [(a, last) for a in final]
    weight: 2
    hints:
      - Every arrow points from an earlier variable to a later one.
      - Apply the same test to each variable in turn. Those that come later count as unobserved.
    mistakes:
      true_graph_copied: edges => This looks like the true graph. In the new one, every arrow follows the given order.
      arrows_only_turned: turned
        => This looks as if the true arrows were only turned to fit the order. That can claim an independence which does not hold, so test
        the pairs with no arrow too.
      every_earlier_variable: combinations(order, 2) => This looks as if every earlier variable became a parent. Some are not needed.

  free:
    ask: If every variable has {{ states }} states, how many free parameters does the new network have?
    kind: count
    answer: network_parameters(graph, states, nodes)
    hints: Each table has a row for each combination of its parents' states, and each row sums to 1.
    mistakes:
      true_graph_counted: network_parameters(edges, states) => This looks like the count for the true graph. Use the new network's parents.
      every_cell: network_parameters(graph, states, nodes) * states / (states - 1)

solution: |
  Neighbours in the true graph can never be separated, so each of its arrows stays, turned to fit the
  order: {{ arrows(turned) }}. The order also costs {{ spelled(len(extra)) }} more:

  {{ bullets([f"**{a} → {b}**, because {path.text} is active given {words(seen)}." for a, b, seen, path in reasons]) }}

  {{ dag(edges, given=reasons[0][2], query=extra[0], path=reasons[0][3].nodes) }}

  Every other pair is d-separated given the rest of the earlier variables. So {{ last }} gets
  **{{ words(final) }}**, and the new network is

  {{ dag(sorted(graph)) }}

  In the given order, its tables have
  ${{ join([cpt_parameters(states, [states] * len(needed[name])) for name in order], " + ") }} = {{ free }}$
  free parameters. A causal order would need only {{ network_parameters(edges, states) }}.
