format: 1
title: Finding a minimal separator
difficulty: hard
order: 80

params:
  edges: random_dag(6, arrows=between(6, 8))
  nodes: shuffle(set(flatten(edges)))
  graph: DAG(edges)
  # The first pair that has a choice of separators, and a collider to beware of.
  ends: >
    [(a, b) for a, b in combinations(nodes[:4], 2) if len(minimal_separators(graph, a, b)) > 1
    and any([j.kind == "collider" for path in paths(graph, a, b) for j in path.junctions])][:1]
  x: ends[0][0]
  y: ends[0][1]
  others: sorted(set(nodes) - {x, y})
  routes: paths(graph, x, y)
  separators: minimal_separators(graph, x, y)
  subsets: [seen for size in range(1, len(others) + 1) for seen in combinations(others, size)]
  failing: [seen for seen in subsets if not graph.d_separated(x, y, seen)]

require:
  - len(ends) > 0 and len(routes) <= 4

statement: |
  A **separator** of {{ x }} and {{ y }} is a set of other variables that d-separates them when it
  is all that is observed. It is **minimal** if no variable can be left out of it. A minimal
  separator need not be the smallest one.

  {{ dag(edges, query=[x, y]) }}

parts:
  separator:
    ask: Give one minimal separator of {{ x }} and {{ y }}. Any will do.
    kind: set
    names: others
    answer: any_of(separators)
    hints:
      - List the paths between {{ x }} and {{ y }}, and block those that are active.
      - Check that your choice opens no collider. Then try leaving out each variable in turn.
    mistakes:
      separator_not_minimal: any_of([seen for seen in subsets if seen not in failing and set(seen) not in [set(s) for s in separators]])
        => This looks like a separator with a variable to spare. Try leaving out each in turn.
      collider_opened: any_of([seen for seen in failing if all([set(path.nodes) & set(seen) for path in routes if path.active])])
        => This looks as if evidence could only block paths. Observing a collider, or a descendant of one, can open a path that was blocked.
      path_left_open: any_of([seen for seen in failing if not all([set(path.nodes) & set(seen) for path in routes if path.active])])
        => This looks as if a path was overlooked. One that was active is still active.

  useful:
    ask: Which variables belong to at least one minimal separator of {{ x }} and {{ y }}?
    kind: set
    names: others
    answer: set(flatten(separators))
    hints:
      - Look for other places at which to block the same paths.
      - A collider can be part of a separator, if another member blocks the path that it opens.
    mistakes:
      one_separator_only: any_of(separators) => This looks like a single minimal separator. There is at least one more.
      every_variable_on_a_path: set(flatten([path.nodes[1:-1] for path in routes])) when len(set(flatten([path.nodes for path in routes]))) > len(set(flatten(separators))) + 2
        => This looks like every variable on a path. Some of them are never needed.

solution: |
  With nothing observed, the paths are:

  {{ bullets([f"{p.text}, which is **{'active' if p.active else 'blocked'}**" for p in routes]) }}

  {{ dag(edges, query=[x, y], path=active_paths(graph, x, y)[0].nodes) }}

  A separator has to block the active ones, such as the one in thick arrows, and leave none of the
  others open. Take {{ braces(separators[0]) }}:

  {{ bullets([f"{p.text} is blocked: {p.reason}." for p in paths(graph, x, y, separators[0])]) }}

  It is minimal, because
  {{ words([f"without {name} the path {active_paths(graph, x, y, set(separators[0]) - {name})[0].text} is active" for name in separators[0]]) }}.

  The minimal separators are **{{ words([braces(seen) for seen in separators]) }}**, and each is a
  right answer. Between them they use {{ words(useful) }}.

explore: d-separation(edges=arrows(edges, "->"), given=separators[0])
