format: 1
title: Drawing the graph of a product
difficulty: easy
order: 20

params:
  size: between(5, 6)
  edges: random_dag(size, arrows=size + between(-1, 1))
  nodes: sorted(set(flatten(edges)))
  written: >
    {name: parents(edges, name) for name in shuffle(nodes)}
  node: pick(nodes)

require: # so that the second part needs more than one factor
  - len(ancestors(edges, node)) > len(parents(edges, node))

statement: |
  A Bayesian network over {{ words(nodes) }} has a joint distribution that factorises as

  {{ join([f"${factors({name: written[name]})}$" for name in written], " ") }}

  The factors are in no particular order.

parts:
  graph:
    ask: What are the arrows of its graph?
    kind: graph
    names: nodes
    answer: edges
    weight: 2
    hints:
      - Each factor is one variable's table, and names that variable's parents.
      - A factor $P(X \mid Y, Z)$ gives two arrows, both of which end at $X$.
    mistakes:
      arrows_reversed: >
        [(child, parent) for parent, child in edges] => This looks as if every arrow is reversed. Arrows start at the names after the bar.
      one_parent_each: >
        [(written[name][0], name) for name in nodes if written[name]] when len(edges) > len({child for parent, child in edges})
        => This looks as if only the first name after each bar got an arrow. Each of them does.

  above:
    ask: Which variables are ancestors of {{ node }}, not counting {{ node }} itself?
    kind: set
    names: >
      [name for name in nodes if name != node]
    answer: ancestors(graph, node, nodes)
    hints: Start at {{ node }} and go against the arrows for as long as you can.
    mistakes:
      parents_only: parents(graph, node, nodes) => This looks like the parents alone. Their own ancestors count too.
      descendants_chosen: descendants(graph, node, nodes) when len(descendants(edges, node)) > 0
        => These look like the descendants. Ancestors lie against the arrows.

solution: |
  Each name after a bar is a parent of the name before it.

  {{ bullets([f"{factors({name: written[name]})} gives {arrows([(parent, name) for parent in written[name]]) or 'no arrow'}." for name in written]) }}

  {{ dag(edges, query=[node]) }}

  Going against the arrows from {{ node }} reaches first {{ words(written[node]) }}, and then
  {{ words(set(above) - set(written[node])) }}.
