title: Independence of sets of variables
topic: independence
difficulty: hard
order: 50

params:
  edges: random_dag(8, arrows=between(7, 8))
  graph: DAG(edges)
  nodes: shuffle(graph.nodes)
  aim: flip()
  given: sorted(nodes[:between(1, 2)])
  xs: sorted(nodes[2:4])
  others: >
    [name for name in nodes if name not in xs + given]
  reached: d_connected_nodes(graph, xs, given)
  far: >
    [name for name in others if name not in reached]
  # If the sets are not to be separated, one member spoils it; if possible, not by a single arrow.
  beside: graph.parents(xs) + graph.children(xs)
  near: >
    [name for name in reached if name not in beside] + reached
  ys: sorted(far[:2] if aim else [far[0], near[0]])

require:
  - len(far) >= 2 and len(reached) >= 2

statement: |
  In this network, only {{ words(given) }} {{ plural(len(given), "is", "are") }} observed.

  {{ dag(edges, given=given, query=xs) }}

  Two sets of variables, which share no member with each other or with the evidence, are
  d-separated if every path from one set to the other is blocked.

parts:
  separated:
    ask: Are {{ braces(xs) }} and {{ braces(ys) }} d-separated given {{ words(given) }}?
    kind: boolean
    answer: d_separated(graph, xs, ys, given)
    hints:
      - There are four pairs to check, each with one variable from each set.
    mistakes:
      one_pair_is_enough:
        answer: any([d_separated(graph, x, y, given) for x in xs for y in ys])
        say: This looks as if one separated pair was taken to be enough. All four have to be.
      collider_open:
        answer: d_separated_wrongly("collider_open", graph, xs, ys, given)
        say: This looks as if a path was followed through a collider that no observation opens.

  largest:
    ask: What is the largest set that is d-separated from {{ braces(xs) }}, given the same evidence?
    kind: set
    names: sorted(others)
    answer: set(others) - set(d_connected_nodes(graph, xs, given))
    weight: 2
    hints:
      - Follow the active paths from {{ xs[0] }}, and then from {{ xs[1] }}. What does neither reach?
    mistakes:
      one_member_checked:
        answer: >
          any_of([apart for x in xs for apart in [[name for name in others if graph.d_separated(x, name, given)]] if apart != far])
        say: This looks like what is separated from one of the two. It has to be separated from both.
      connected_chosen:
        answer: d_connected_nodes(graph, xs, given)
        say: These look like the variables that active paths reach. The question asks for the others.
      collider_open:
        when: d_connected_wrongly("collider_open", graph, xs, given) != None
        answer: set(others) - set(d_connected_wrongly("collider_open", graph, xs, given))
        say: This looks as if a path was followed through a collider that no observation opens.

solution: |
  A variable is separated from the set if no active path joins it to either member.

  {{ bullets([f"{name} is **separated**, since every path is blocked. On {path.text}, for one, {path.reason}." if name in largest else f"{name} is **reached**, by {active_paths(graph, xs, name, given)[0].text}." for name in sorted(others) for path in paths(graph, xs, name, given)[:1]]) }}

  So the largest separated set is {{ braces(largest) }}. It
  {{ "holds both" if separated else "does not hold both" }} {{ words(ys) }}, so {{ braces(xs) }} and
  {{ braces(ys) }} are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ "" if separated else dag(edges, given=given, query=xs + ys, path=active_paths(graph, xs, ys, given)[0].nodes) }}

explore:
  page: d-separation
  edges: arrows(edges, "->")
  x: xs
  y: ys
  given: given
