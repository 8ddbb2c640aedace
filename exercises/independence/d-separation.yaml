format: 1
title: Reading independence from a graph
order: 40

params:
  size: between(6, 7)
  # The evidence blocks a path, opens one or does neither, and often a wrong method fails.
  aim: >
    pick([(yes, None, "blocks"), (yes, "collider_open", "neither"), (no, "one_path", None),
    (no, None, "neither"), (no, "observed_collider_blocks", "opens"), (no, "descendant_overlooked", "opens")],
    weights=[30, 20, 10, 8, 18, 14])
  question: random_separation(size, size + between(0, 1), *aim)
  edges: question.edges
  x: question.x
  y: question.y
  given: question.given
  others: sorted(set(flatten(edges)) - {x, y, *given})
  reached: [name for name in others if not d_separated(edges, x, name, given)]
  wrongly: >
    {method: None if found == reached else found
    for method in ["observed_collider_blocks", "descendant_overlooked", "collider_open", "one_path"]
    for found in [[name for name in others if not d_separated_wrongly(method, edges, x, name, given)]]}

require: # few enough paths to trace by hand
  - len(paths(edges, x, y)) <= 4

statement: |
  This is the graph of a Bayesian network.
  {{ f"Only {words(given)} (shaded) {plural(len(given), 'is', 'are')} observed." if given else "No variable is observed." }}

  {{ dag(edges, given=given, query=[x, y]) }}

parts:
  separated:
    ask: Are {{ x }} and {{ y }} d-separated given {{ words(given, empty="no evidence") }}?
    kind: boolean
    answer: d_separated(edges, x, y, given)
    hints:
      - List every path between {{ x }} and {{ y }}, following arrows in either direction.
      - >
        The middle of a chain or a fork blocks a path if it is observed. A collider blocks unless it
        or one of its descendants is observed. The two are separated only if every path is blocked.
    diagnose: yes

  connected:
    ask: >
      {{ "Given the same evidence" if given else "Still with no evidence" }}, which of {{ words(others) }}
      are **not** d-separated from {{ x }}?
    kind: set
    names: others
    answer: reached
    weight: 2
    hints: Start at {{ x }} and follow each path for as long as it stays active.
    mistakes:
      observed_collider_blocks: wrongly.observed_collider_blocks
      descendant_overlooked: wrongly.descendant_overlooked
      collider_open: wrongly.collider_open
      one_path: wrongly.one_path => This looks as if only the shortest path to each variable was checked.

solution: |
  Check every path between {{ x }} and {{ y }}.

  {{ bullets([f"{p.text} is **{'active' if p.active else 'blocked'}**: {p.reason}." for p in paths(edges, x, y, given)]) }}

  {{ "Every path is blocked" if separated else "One active path is enough" }}, so {{ x }} and {{ y }}
  are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ "" if separated else dag(edges, given=given, query=[x, y], path=active_paths(edges, x, y, given)[0].nodes) }}

  Of {{ words(others) }}, active paths from {{ x }} reach **{{ words(connected, empty="none") }}**.

  {{ bullets([active_paths(edges, x, node, given)[0].text for node in connected]) }}

explore: d-separation(edges=arrows(edges, "->"))
