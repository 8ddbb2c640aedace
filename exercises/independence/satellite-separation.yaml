format: 1
title: What the satellite's evidence connects
order: 60

params:
  struck: pick("BSDC", weights=[1, 1, 8, 8])
  watched: sorted({pick("BSEDC"), struck if flip(0.4) else pick("BSE")})
  edges: list(network_edges(satellite())) + [("M", struck)] + [(name, "W") for name in watched]
  graph: DAG(edges)
  nodes: sorted(graph.nodes)
  unrelated: pick([pair for pair in ["BS"] + 4 * ["BM", "SM"] if graph.d_separated(*pair)])
  a: unrelated[0]
  b: unrelated[1]
  others: sorted(set(nodes) - {a, b})
  colliders: >
    [name for name in others if not d_separated_wrongly("descendant_overlooked", graph, a, b, [name])]
  example: (sorted(set(graph.descendants(colliders)) - set(colliders)) + colliders)[:1]
  # A second pair, and evidence that gives the verdict aimed at.
  ends: pick([(u, v) for u, v in combinations(nodes, 2) if not {(u, v), (v, u)} & set(edges) and {u, v} != {a, b}])
  x: ends[0]
  y: ends[1]
  aim: flip()
  given: >
    pick([seen for size in [1, 2] for seen in combinations(sorted(set(nodes) - {x, y}), size)
    if graph.d_separated(x, y, seen) == aim] or [None])

require:
  - given != None

statement: |
  A satellite's network has battery failure (B), solar panel failure (S), electrical failure (E),
  trajectory deviation (D) and communication loss (C). This version adds a micrometeoroid strike (M)
  and a warning in the on-board log (W).

  {{ dag(edges) }}

parts:
  opening:
    ask: With nothing observed, {{ a }} and {{ b }} are d-separated. Which variables would end that, if each were the only one observed?
    kind: set
    names: others
    answer: >
      [name for name in others if not d_separated(graph, a, b, [name])]
    weight: 2
    hints:
      - List the paths between {{ a }} and {{ b }}, and find the colliders that block each.
      - Evidence about a collider need not come from the collider itself.
    mistakes:
      descendant_overlooked: colliders when not set(graph.descendants(colliders)) <= set(colliders)
        => This looks like the colliders alone. Observing a descendant of one opens it too.
      evidence_only_blocks: set() => This looks as if evidence could only block paths. At a collider, it opens them.

  separated:
    ask: Are {{ x }} and {{ y }} d-separated if only {{ words(given) }} {{ plural(len(given), "is", "are") }} observed?
    kind: boolean
    answer: d_separated(graph, x, y, given)
    hints: They are d-separated only if every path between them is blocked.
    diagnose: yes

solution: |
  Colliders block the paths between {{ a }} and {{ b }}. Observing a collider opens it, and so does
  observing one of its descendants, which is indirect evidence about it.

  {{ bullets([f"Observing **{name}** opens {active_paths(graph, a, b, [name])[0].text}." for name in opening]) }}

  {{ dag(edges, given=example, query=[a, b], path=active_paths(graph, a, b, example)[0].nodes) }}

  Between {{ x }} and {{ y }}, given {{ words(given) }}:

  {{ bullets([f"{p.text} is **{'active' if p.active else 'blocked'}**: {p.reason}." for p in paths(graph, x, y, given)]) }}

  So they are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ "" if separated else dag(edges, given=given, query=[x, y], path=active_paths(graph, x, y, given)[0].nodes) }}

explore: d-separation(edges=arrows(edges, "->"))
