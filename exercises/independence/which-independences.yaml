format: 1
title: Which independence statements hold?
order: 50

params:
  edges: random_dag(6, arrows=between(5, 6))
  graph: DAG(edges)
  candidates: >
    sample([(x, y, list(seen)) for x, y in combinations(sorted(graph.nodes), 2) if not {(x, y), (y, x)} & set(edges)
    for size in range(3) for seen in combinations(sorted(set(graph.nodes) - {x, y}), size)], 30)
  right: between(2, 3)
  # One statement holds only because of a collider, and one fails only because a collider is observed.
  closed: >
    [each for each in candidates if graph.d_separated(*each) and not d_separated_wrongly("collider_open", graph, *each)][:1]
  opened: >
    [each for each in candidates if not graph.d_separated(*each) and d_separated_wrongly("observed_collider_blocks", graph, *each)][:1]
  holding: (closed + [each for each in candidates if graph.d_separated(*each) and each not in closed])[:right]
  failing: opened + [each for each in candidates if not graph.d_separated(*each) and each not in opened]
  claims: dict(enumerate(sorted(holding + failing[:5 - right]), 1))
  written: >
    {n: f"${x} \perp {y}" + (f" \mid {join(seen)}$" if seen else "$") for n, (x, y, seen) in claims.items()}

require:
  - len(holding) == right and len(opened + closed) == 2 and len(claims) == 5

statement: |
  $X \perp Y \mid Z$ says that $X$ and $Y$ are independent given $Z$, and $X \perp Y$ that they are
  independent when nothing is observed.

  {{ dag(edges) }}

parts:
  hold:
    ask: Which of these statements does the graph guarantee?
    kind: selection
    shuffle: no
    options: written
    answer: >
      [n for n in claims if graph.d_separated(*claims[n])]
    hints: The graph guarantees a statement if the variables after the bar block every path between the two before it.
    mistakes:
      observed_collider_blocks: >
        [n for n in claims if d_separated_wrongly("observed_collider_blocks", graph, *claims[n])]
      descendant_overlooked: >
        [n for n in claims if d_separated_wrongly("descendant_overlooked", graph, *claims[n])] when any([d_separated_wrongly("descendant_overlooked", graph, *each) for each in failing[:5 - right]])
      collider_open: >
        [n for n in claims if d_separated_wrongly("collider_open", graph, *claims[n])]

solution: |
  {{ bullets([f"{written[n]} **holds**. " + join([f"On {p.text}, {p.reason}." for p in paths(graph, *claims[n])], " ") if n in hold else f"{written[n]} **is not guaranteed**, because {active_paths(graph, *claims[n])[0].text} is active." for n in claims]) }}
