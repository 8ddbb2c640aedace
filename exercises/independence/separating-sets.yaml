format: 1
title: Independence of sets of variables
difficulty: hard
order: 70

params:
  aim: >
    pick([(yes, None, "blocks"), (yes, None, "neither"), (no, None, "neither"),
    (no, "observed_collider_blocks", "opens")], weights=[40, 24, 16, 22])
  question: random_separation(8, between(7, 8), *aim)
  edges: question.edges
  graph: DAG(edges)
  given: question.given
  spare: shuffle(set(graph.nodes) - {question.x, question.y, *given})
  # Each of the two variables gets a partner that changes neither the verdict nor the evidence's effect.
  sides: >
    [(a, b) for u, v in combinations(spare[:4], 2) for a, b in [([question.x, u], [question.y, v])]
    if not {*graph.parents(a), *graph.children(a)} & set(b) and graph.d_separated(a, b, given) == aim[0]
    and evidence_effect(graph, a, b, given) == aim[2]][:1]
  xs: sorted(sides[0][0])
  ys: sorted(sides[0][1])
  # The last part has evidence of its own, so that its answer does not settle the first.
  instead: >
    [name for name in spare + ys if name not in xs and 2 <= len(d_connected_nodes(graph, xs, [name])) <= 4][:1]
  others: sorted(set(graph.nodes) - {*xs, *instead})
  far: sorted(set(others) - set(d_connected_nodes(graph, xs, instead)))

require:
  - len(given) > 0 and len(sides) > 0 and len(instead) > 0

statement: |
  In this network, only {{ words(given) }} {{ plural(len(given), "is", "are") }} observed.

  {{ dag(edges, given=given, query=xs + ys) }}

  Two sets of variables, which share no member with each other or with the evidence, are
  d-separated if every path from one set to the other is blocked.

parts:
  separated:
    ask: Are {{ braces(xs) }} and {{ braces(ys) }} d-separated given {{ words(given) }}?
    kind: boolean
    answer: d_separated(graph, xs, ys, given)
    hints: There are four pairs to check, each with one variable from each set.
    diagnose: yes
    mistakes:
      one_pair_taken_as_enough: any([d_separated(graph, x, y, given) for x in xs for y in ys])
        => This looks as if one separated pair was taken to be enough. All four have to be.

  largest:
    ask: >
      Now suppose that only {{ instead }} is observed, in place of {{ words(given) }}. What is the
      largest set that is d-separated from {{ braces(xs) }}?
    kind: set
    names: others
    answer: far
    weight: 2
    hints: Follow the active paths from {{ xs[0] }}, and then from {{ xs[1] }}. What does neither reach?
    mistakes:
      one_member_checked: any_of([apart for x in xs for apart in [[name for name in others if graph.d_separated(x, name, instead)]] if apart != far])
        => This looks like what is separated from one of the two. It has to be separated from both.
      connected_variables_chosen: d_connected_nodes(graph, xs, instead)
        => These look like the variables that active paths reach. The question asks for the others.
      collider_open: set(others) - set(d_connected_wrongly("collider_open", graph, xs, instead)) when d_connected_wrongly("collider_open", graph, xs, instead) != None

solution: |
  {{ f"Given {words(given)}, every path between the sets is blocked:" if separated else f"Given {words(given)}, one active path between the sets is enough to connect them:" }}

  {{ bullets([f"{p.text}: {p.reason}." for p in (paths(graph, xs, ys, given) if separated else active_paths(graph, xs, ys, given)[:1])]) }}

  So {{ braces(xs) }} and {{ braces(ys) }} are **{{ "d-separated" if separated else "not d-separated" }}**.

  {{ dag(edges, given=instead, query=xs) }}

  Given {{ instead }} instead, a variable is separated from the set if no active path joins it to either member.

  {{ bullets([f"{name} is **separated**, since every path is blocked. On {path.text}, for one, {path.reason}." if name in largest else f"{name} is **reached**, by {active_paths(graph, xs, name, instead)[0].text}." for name in others for path in paths(graph, xs, name, instead)[:1]]) }}

  So the largest separated set is {{ braces(largest) }}.

explore: d-separation(edges=arrows(edges, "->"), x=xs, y=ys)
