title: Reading independence from a graph
topic: independence
difficulty: medium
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
  reached: >
    [name for name in others if not d_separated(edges, x, name, given)]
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
    mistakes:
      observed_collider_blocks:
        answer: d_separated_wrongly("observed_collider_blocks", edges, x, y, given)
        say: This looks as if an observed collider was taken to block a path. Observing it opens it.
      descendant_overlooked:
        answer: d_separated_wrongly("descendant_overlooked", edges, x, y, given)
        say: >
          This looks as if a collider's descendants were overlooked. Observing one of them opens the
          collider too.
      collider_open:
        answer: d_separated_wrongly("collider_open", edges, x, y, given)
        say: >
          This looks as if an unobserved collider was taken to be open. It blocks the path unless it
          or a descendant is observed.
      one_path:
        answer: d_separated_wrongly("one_path", edges, x, y, given)
        say: This looks as if only one path was checked. Every path has to be blocked.

  connected:
    ask: >
      {{ "Given the same evidence" if given else "Still with no evidence" }}, which of {{ words(others) }}
      are **not** d-separated from {{ x }}?
    kind: set
    names: others
    answer: reached
    weight: 2
    hints:
      - Start at {{ x }} and follow each path for as long as it stays active.
    mistakes:
      observed_collider_blocks:
        answer: wrongly.observed_collider_blocks
        say: This looks as if an observed collider was taken to block a path. Observing it opens it.
      descendant_overlooked:
        answer: wrongly.descendant_overlooked
        say: This looks as if a collider that has an observed descendant was taken to be closed.
      collider_open:
        answer: wrongly.collider_open
        say: This looks as if paths were followed through a collider that no observation opens.
      one_path:
        answer: wrongly.one_path
        say: This looks as if only the shortest path to each variable was checked.

solution: |
  Check every path between {{ x }} and {{ y }}.

  {{ bullets([f"{p.text} is **{'active' if p.active else 'blocked'}**: {p.reason}." for p in paths(edges, x, y, given)]) }}

  {{ "Every path is blocked" if separated else "One active path is enough" }}, so {{ x }} and {{ y }}
  are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ "" if separated else dag(edges, given=given, query=[x, y], path=active_paths(edges, x, y, given)[0].nodes) }}

  Of {{ words(others) }}, active paths from {{ x }} reach **{{ words(connected, empty="none") }}**.

  {{ bullets([active_paths(edges, x, node, given)[0].text for node in connected]) }}

explore:
  page: d-separation
  edges: arrows(edges, "->")
  x: x
  y: y
  given: given
