format: 1
title: The Markov condition
order: 50

params:
  edges: random_dag(7, arrows=between(7, 8))
  graph: DAG(edges)
  nodes: shuffle(graph.nodes)
  # The first needs a descendant beyond its children; both need something to be independent of.
  fitting: [name for name in nodes if graph.parents(name) and markov_condition(graph, name)]
  deep: [name for name in fitting if len(graph.descendants(name)) > len(graph.children(name))]
  node: deep[0]
  second: >
    [name for name in fitting if name != node][0]
  others: sorted(set(nodes) - {node, *graph.parents(node)})
  known: sorted([*graph.parents(second), *markov_condition(graph, second)[:3]])

require:
  - len(deep) > 0 and len(fitting) > 1

statement: |
  The graph of a Bayesian network makes a promise about each variable, called the Markov condition:
  once its parents are known, certain other variables say nothing more about it.

  {{ dag(edges) }}

parts:
  independent:
    ask: Given {{ words(sorted(graph.parents(node))) }}, of which of these variables is {{ node }} sure to be independent?
    kind: set
    names: others
    answer: markov_condition(edges, node)
    hints:
      - Knowing the parents does not stop an effect of {{ node }} from being evidence about it.
      - Find every variable that can be reached from {{ node }} along the arrows, and rule it out.
    mistakes:
      only_children_excluded: set(others) - set(graph.children(node))
        => This looks as if only the children were ruled out. Their own descendants also tell you about {{ node }}, so rule out every
        descendant.
      ancestors_only: set(others) & set(graph.ancestors(node)) when not set(markov_condition(graph, node)) <= set(graph.ancestors(node))
        => This looks as if only ancestors were considered. Given its parents, a variable is independent of every variable that is not its
        descendant.
      descendants_chosen: graph.descendants(node) => These look like the descendants, which can still tell you about {{ node }}.

  needed:
    ask: Simplify $P({{ second }} \mid {{ join(known) }})$ as far as the graph allows. Which variables stay after the bar?
    kind: set
    names: known
    answer: parents(edges, second)
    hints: Check whether any of these is a descendant of {{ second }}, and then use the condition.
    mistakes:
      ancestors_kept: set(known) & set(graph.ancestors(second)) when len(set(known) & set(graph.ancestors(second))) > len(graph.parents(second))
        => This looks as if every ancestor was kept. An ancestor that is not a parent matters only through the parents, and those are
        already after the bar.
      dropped_variables_chosen: set(known) - set(graph.parents(second))
        => These look like the variables that can be dropped. The question asks which stay.

solution: |
  Given its parents, a variable is independent of every variable that is not its descendant.

  {{ dag(edges, given=graph.parents(node), query=[node]) }}

  The descendants of {{ node }} are {{ words(sorted(graph.descendants(node))) }}. Apart from those
  and the shaded {{ plural(len(graph.parents(node)), "parent") }}, that leaves
  **{{ words(independent) }}**.

  None of {{ words(known) }} is a descendant of {{ second }}, and all its parents are among them.
  So only the parents stay:

  $$P({{ second }} \mid {{ join(known) }}) = P({{ second }} \mid {{ join(needed) }})$$
