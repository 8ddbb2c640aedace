title: Reading independence from a graph
topic: independence
difficulty: medium
order: 30

params:
  size: between(6, 7)
  # Half the problems are separated, and most are built so that one wrong method fails on them.
  aim: >
    pick([(yes, None), (yes, "collider_open"), (no, None), (no, "observed_collider_blocks"),
    (no, "descendant_overlooked"), (no, "one_path")], weights=[2, 3, 1, 1.5, 1.5, 1])
  question: random_separation(size, size + between(0, 1), separated=aim[0], exposing=aim[1])
  edges: question.edges
  x: question.x
  y: question.y
  given: question.given
  others: sorted(set(flatten(edges)) - {x, *given})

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
      {{ "Given the same evidence" if given else "Still with no evidence" }}, which variables are
      **not** d-separated from {{ x }}?
    kind: set
    names: others
    answer: d_connected_nodes(edges, x, given)
    weight: 2
    hints:
      - Start at {{ x }} and follow each path for as long as it stays active.
    mistakes:
      observed_collider_blocks:
        answer: d_connected_wrongly("observed_collider_blocks", edges, x, given)
        say: This looks as if an observed collider was taken to block a path. Observing it opens it.
      descendant_overlooked:
        answer: d_connected_wrongly("descendant_overlooked", edges, x, given)
        say: This looks as if a collider that has an observed descendant was taken to be closed.
      collider_open:
        answer: d_connected_wrongly("collider_open", edges, x, given)
        say: This looks as if paths were followed through a collider that no observation opens.
      one_path:
        answer: d_connected_wrongly("one_path", edges, x, given)
        say: This looks as if only the shortest path to each variable was checked.

solution: |
  Check every path between {{ x }} and {{ y }}.

  {{ bullets([f"{p.text} is **{'active' if p.active else 'blocked'}**: {p.reason}." for p in paths(edges, x, y, given)]) }}

  {{ "Every path is blocked" if separated else "One active path is enough" }}, so {{ x }} and {{ y }}
  are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ "" if separated else dag(edges, given=given, query=[x, y], path=active_paths(edges, x, y, given)[0].nodes) }}

  From {{ x }}, active paths reach **{{ words(connected, empty="no unobserved variable") }}**.

  {{ bullets([active_paths(edges, x, node, given)[0].text for node in connected]) }}

explore:
  page: d-separation
  edges: arrows(edges, "->")
  x: x
  y: y
  given: given
