format: 1
title: Factorising the satellite's joint distribution
difficulty: easy
order: 10

params:
  # What else may be modelled: its meaning, and the arrows that it can bring.
  extras:
    A: ("antenna damage", ["AC"])
    H: ("overheating", ["HB", "HE", "HC"])
    L: ("lost images", ["CL", "DL", "EL"])
    M: ("a micrometeoroid strike", ["MS", "MD", "MC"])
    R: ("a radiation burst", ["RB", "RS", "RE"])
    T: ("a thruster fault", ["TD"])
    W: ("a low-power warning", ["BW", "SW", "EW"])
  added: sorted(sample(extras, between(2, 3)))
  new: >
    [sample(extras[name][1], between(1, min(2, len(extras[name][1])))) for name in added]
  edges: list(network_edges(satellite())) + [tuple(arrow) for arrow in flatten(new)]
  nodes: sorted(set(flatten(edges)))
  node: pick([name for name in nodes if children(edges, name)])

statement: |
  A satellite's network has battery failure $(B)$, solar panel failure $(S)$, electrical failure
  $(E)$, trajectory deviation $(D)$ and communication loss $(C)$. This version adds
  {{ words([f"{extras[name][0]} $({name})$" for name in added]) }}.

  {{ dag(edges) }}

parts:
  product:
    ask: Write the joint distribution as the product that this graph stands for, with one factor for each variable.
    kind: factorization
    names: nodes
    answer: factorization(edges)
    weight: 2
    hints:
      - Each variable has one table, and each table is a factor.
      - Condition each variable on those that have an arrow straight into it.
    mistakes:
      arrows_reversed: >
        {name: children(edges, name) for name in nodes} => This looks as if each variable was conditioned on its children. Use its parents.
      ancestors_kept: >
        {name: ancestors(edges, name) for name in nodes}
        => This looks as if each variable was conditioned on all its ancestors. Given its parents, the others can be dropped.
      independence_assumed: >
        {name: [] for name in nodes} => This looks like the product for a graph with no arrows, where all are independent.

  mentions:
    ask: Whose factors mention ${{ node }}$, on either side of the bar?
    kind: set
    names: nodes
    answer: >
      [node, *children(edges, node)]
    hints: Look for ${{ node }}$ in each factor, and note whose factor it is.
    mistakes:
      own_table_left_out: children(edges, node) => This looks like only the factors that have ${{ node }}$ after the bar.
      parents_included: any_of([[node, *parents(edges, node)], [node, *parents(edges, node), *children(edges, node)]]) when len(parents(edges, node)) > 0
        => This looks as if the parents were counted. A parent's own factor does not name its child.

solution: |
  Each variable gives one factor, its probability given its parents:

  {{ bullets([factors({name: product[name]}) for name in product]) }}

  The joint distribution is the product of these, in any order.

  ${{ node }}$ stands before the bar in its own factor, and after the bar in
  {{ plural(len(mentions) - 1, "that of its child", "those of its children") }},
  {{ words(children(edges, node)) }}.
