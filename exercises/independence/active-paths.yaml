format: 1
title: Active and blocked paths
order: 30

params:
  edges: random_dag(6, arrows=between(7, 8))
  nodes: shuffle("ABCDEF")
  x: nodes[0]
  y: nodes[1]
  aim: pick(["blocks", "opens", "neither"], weights=[11, 2, 2.5]) # blocking is the hardest to meet
  fits: (x, y) not in edges and (y, x) not in edges and 3 <= len(paths(edges, x, y)) <= 4
  given: >
    pick(fits and [sorted(seen) for size in (1, 2) for seen in combinations(nodes[2:], size)
    if evidence_effect(edges, x, y, seen) == aim] or [None])
  found: paths(edges, x, y, given)
  labels: >
    [f"path {n + 1}" for n in range(len(found))]
  longest: found[-1]
  # For each path, its colliders, and whether its chains and forks let it through.
  meetings: >
    [[j for j in path.junctions if j.kind == "collider"] for path in found]
  clear: >
    [all([j.active for j in path.junctions if j.kind != "collider"]) for path in found]
  wrongly: >
    {"observed_collider_blocks": [ok and all([j.active and not j.observed for j in js]) for ok, js in zip(clear, meetings)],
    "descendant_overlooked": [ok and all([j.observed for j in js]) for ok, js in zip(clear, meetings)],
    "collider_open": clear}
  chosen: >
    {method: [label for label, is_open in zip(labels, wrongly[method]) if is_open]
    for method in wrongly if wrongly[method] != [path.active for path in found]}

require:
  - given != None
  - len(meetings[-1]) > 0 and len(chosen) > 0

statement: |
  In this network, only {{ words(given) }} {{ plural(len(given), "is", "are") }} observed.

  {{ dag(edges, given=given, query=[x, y]) }}

  A path may follow an arrow in either direction. These are all the paths between {{ x }} and {{ y }}:

  {{ bullets([f"{label}: {join(path.nodes, ' – ')}" for label, path in zip(labels, found)]) }}

parts:
  colliders:
    ask: Which variables are colliders on {{ labels[-1] }}?
    kind: set
    names: sorted(longest.nodes[1:-1])
    answer: >
      [j.node for j in meetings[-1]]
    hints: Copy the path with its arrowheads. At a collider, two of them meet.
    mistakes:
      any_two_parents: >
        [j.node for j in longest.junctions if len(parents(edges, j.node)) > 1] when len([j for j in longest.junctions if len(parents(edges, j.node)) > 1]) > len(meetings[-1])
        => This looks like every variable with two parents. Only the arrows on this path count.
      forks_chosen: >
        [j.node for j in longest.junctions if j.kind == "fork"] or None
        => This looks like the forks, which both arrows leave. At a collider, both arrive.

  active:
    ask: Which paths are active, that is, not blocked?
    kind: set
    names: labels
    answer: [label for label, path in zip(labels, found) if path.active]
    weight: 2
    hints:
      - Go through each path's inner variables. One that blocks is enough to block the path.
      - >
        The middle of a chain or a fork blocks if it is observed. A collider blocks unless it or one
        of its descendants is observed.
    mistakes:
      observed_collider_blocks: chosen.get("observed_collider_blocks")
      descendant_overlooked: chosen.get("descendant_overlooked")
      collider_open: chosen.get("collider_open")

solution: |
  With its arrows, {{ labels[-1] }} is {{ longest.text }}. Two arrowheads meet at
  **{{ words(colliders) }}**.

  {{ bullets([f"{capitalized(label)}, {path.text}, is **{'active' if path.active else 'blocked'}**: {path.reason}." for label, path in zip(labels, found)]) }}

  {{ figures([dag(edges, given=given, query=[x, y], path=path.nodes) for path in found if path.active][:1]) }}

  {{ f"The thick arrows show {min(active)}. One active path is enough for {x} and {y} not to be d-separated." if active else f"Every path is blocked, so {x} and {y} are d-separated." }}

explore: d-separation(edges=arrows(edges, "->"))
