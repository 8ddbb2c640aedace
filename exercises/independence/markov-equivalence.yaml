format: 1
title: Graphs that say the same
difficulty: hard
order: 110

params:
  edges: random_dag(6, arrows=between(5, 6), max_parents=2)
  nodes: sorted(set(flatten(edges)))
  changes: >
    sample([tuple(turned) for size in (1, 2) for turned in combinations([tuple(edge) for edge in edges], size)
    if size == 1 or set(turned[0]) & set(turned[1])], 8)
  graphs: >
    {turned: [edge[::-1] if edge in turned else edge for edge in edges] for turned in changes}
  # Equivalent graphs are rare, so up to so many of them come first.
  wanted: between(1, 3)
  alike: >
    [turned for turned in changes if is_acyclic(graphs[turned]) and markov_equivalent(edges, graphs[turned])][:wanted]
  unlike: >
    [turned for turned in changes if is_acyclic(graphs[turned]) and not markov_equivalent(edges, graphs[turned])]
  places: shuffle(range(4))
  listed: >
    {f"graph {n}": (alike + unlike)[place] for n, place in enumerate(places, 1)}
  found: >
    {label: {(min(a, b), c, max(a, b)) for a, c, b in v_structures(graphs[turned])} for label, turned in listed.items()}
  own: >
    {(min(a, b), c, max(a, b)) for a, c, b in v_structures(edges)}

require:
  - len(own) > 0 and len(alike) > 0 and len(alike + unlike) >= 4

statement: |
  Two graphs are **Markov equivalent** if they imply the same independences, so that no amount of
  observed data can tell them apart. That is so exactly when they join the same pairs of variables and
  have the same **v-structures**: colliders $X \to Z \leftarrow Y$ in which no arrow joins $X$ and $Y$.

  {{ dag(edges) }}

  Each of these graphs is the one above with some arrows turned round:

  {{ bullets([f"{label}: {words([f'{a} → {b} becomes {b} → {a}' for a, b in turned])}" for label, turned in listed.items()]) }}

parts:
  colliders:
    ask: In the graph that is drawn, which variables are in the middle of a v-structure?
    kind: set
    names: nodes
    answer: >
      {middle for a, middle, b in own}
    hints: Find each variable with two parents, and check whether an arrow joins those parents.
    mistakes:
      any_two_parents: >
        [name for name in nodes if len(parents(edges, name)) > 1] when len([name for name in nodes if len(parents(edges, name)) > 1]) > len(own)
        => This looks like every variable with two parents. If an arrow joins the parents, it is not a v-structure.
      forks_chosen: >
        [name for name in nodes if len(children(edges, name)) > 1] or None
        => This looks like the variables that two arrows leave. In a v-structure, both arrows arrive.

  equivalent:
    ask: Which of the four graphs are Markov equivalent to it?
    kind: set
    names: list(listed)
    answer: >
      [label for label, turned in listed.items() if markov_equivalent(edges, graphs[turned])]
    weight: 2
    hints: Turning an arrow round can destroy a v-structure at one end, or create one at the other.
    mistakes:
      new_collider_overlooked: >
        [label for label in found if own <= found[label]] when any([own < each for each in found.values()])
        => This looks as if only the old v-structures were checked. A graph must not gain a new one either.
      lost_collider_overlooked: >
        [label for label in found if found[label] <= own] when any([each < own for each in found.values()])
        => This looks as if only new v-structures were looked for. A graph must not lose an old one either.
      direction_ignored: list(listed) => This looks as if joining the same pairs were enough. The v-structures must be the same too.

solution: |
  The graph has {{ words([f"{a} → {middle} ← {b}" for a, middle, b in own]) }}. Turning arrows round
  keeps the same pairs joined, so only the v-structures can differ.

  {{ bullets([f"{capitalized(label)} keeps the same ones, so it is **equivalent**." if each == own else f"{capitalized(label)} {words([f'loses {a} → {c} ← {b}' for a, c, b in own - each] + [f'gains {a} → {c} ← {b}' for a, c, b in each - own])}." for label, each in found.items()]) }}

  So observations alone cannot settle the direction of every arrow.
