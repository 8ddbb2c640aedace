format: 1
title: The Markov blanket
order: 90

params:
  edges: random_dag(8, arrows=between(8, 9))
  graph: DAG(edges)
  nodes: shuffle(graph.nodes)
  # The blanket must hold more than the neighbours, and less than everything.
  fitting: [name for name in nodes if len(graph.parents(name) + graph.children(name)) < len(markov_blanket(graph, name)) <= 5]
  node: fitting[0]
  second: fitting[-1]
  neighbours: set(graph.parents(node) + graph.children(node))

require:
  - len(fitting) > 1

statement: |
  The **Markov blanket** of a variable is the smallest set of other variables that d-separates it from
  all the rest. Once the blanket is observed, nothing else in the network says more about the variable.

  {{ dag(edges) }}

parts:
  blanket:
    ask: What is the Markov blanket of {{ node }}?
    kind: set
    names: sorted(set(nodes) - {node})
    answer: markov_blanket(edges, node)
    weight: 2
    hints:
      - A variable that an arrow joins to {{ node }} can never be separated from it.
      - Observing a child of {{ node }} opens a collider. Which paths must then be blocked?
    mistakes:
      other_parents_overlooked: neighbours
        => This looks like the parents and children alone. Observing a child opens a path to that child's other parents.
      parents_only: graph.parents(node) or None
        => This looks like the parents alone. They do not stop the effects of {{ node }} from being evidence about it.
      ancestors_and_descendants_chosen: set(graph.ancestors(node) + graph.descendants(node))
        => This looks like all the ancestors and descendants. A distant one is cut off by a nearer one, and other variables can matter too.

  tables:
    ask: Every variable but {{ second }} is observed. Whose tables do you need to work out the posterior of {{ second }}?
    kind: set
    names: sorted(nodes)
    answer: >
      [second, *graph.children(second)]
    hints: The posterior is proportional to the product of all the tables. Which factors are the same for every state of {{ second }}?
    mistakes:
      own_table_only: list((second,)) => This looks like the table of {{ second }} alone. Other tables mention it too, after the bar.
      parents_included: >
        [second, *markov_blanket(graph, second)]
        => This looks like the whole blanket. You need the states of all these variables, but a table that does not mention {{ second }}
        cancels.

solution: |
  The blanket of {{ node }} has three kinds of member:

  - its parents: {{ words(sorted(graph.parents(node)), empty="none") }}
  - its children: {{ words(sorted(graph.children(node))) }}
  - its children's other parents, which observing the children would otherwise connect to it: {{ words(set(blanket) - neighbours) }}

  {{ dag(edges, given=blanket, query=[node]) }}

  For {{ second }}, every factor that does not mention it cancels when you normalise. That leaves
  {{ words([f"${factors({name: sorted(graph.parents(name))})}$" for name in tables]) }}. The other
  variables in these factors are exactly its blanket.
