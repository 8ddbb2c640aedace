format: 1
title: The probability of an assignment
order: 40

stories: # each table has the percentages to choose from for each row, from false parents to true ones
  - subject: a morning's journey to work
    means: {R: it rains, A: there is an accident, J: there is a traffic jam, L: the bus is late}
    arrows: [RA, RJ, AJ, JL]
    tables: {R: [20 30 40], A: [2 3 4, 6 8 10], J: [10 15, 60 70, 25 30 40, 80 90], L: [5 10, 60 70 80]}
  - subject: a day at a web shop
    means: {S: a sale is on, B: a bug is released, O: the server is overloaded, T: orders time out}
    arrows: [SO, BO, OT]
    tables: {S: [10 15 20], B: [4 5 8], O: [1 2 3, 20 30, 15 25 40, 60 70 80], T: [2 5, 70 80 90]}
  - subject: a season in an orchard
    means: {W: the spring is wet, M: mildew spreads, F: few bees fly, H: the harvest is poor}
    arrows: [WM, WF, MH, FH]
    tables: {W: [20 30 40], M: [5 10 15, 40 60], F: [10 20, 55 60 70], H: [5 10, 40 60, 30 45, 80 90]}
  - subject: a winter's day at a clinic, for one patient
    means: {F: the patient has flu, A: the patient has asthma, C: the patient coughs, T: the patient has a temperature}
    arrows: [FC, AC, FT]
    tables: {F: [10 15 20], A: [5 8 12], C: [10 20, 40 60, 70 80, 90 95], T: [5 10, 70 80 90]}

params:
  edges: [tuple(arrow) for arrow in story.arrows]
  net: >
    binary_network({name: (parents(edges, name), [number(pick(row.split())) / 100 for row in rows])
    for name, rows in story.tables.items()})
  world: >
    {name: flip() for name in causal_ordering(edges)}
  node: >
    [name for name in world if len(net.parents(name)) == 2][0]
  row: >
    {name: world[name] for name in net.parents(node)}
  unknown: pick(list(row))
  rest: >
    {name: world[name] for name in world if name != unknown}
  other: >
    world | {unknown: not world[unknown]}
  terms: chain_rule_terms(net, world)

require:
  - 1 <= sum([int(state) for state in world.values()]) <= 3

statement: |
  This network models {{ story.subject }}. Each variable is true or false.

  {{ bullets([f"${name}$: {story.means[name]}" for name in world]) }}

  {{ dag(edges) }}

  {{ network_tables(net, list(world)) }}

  Below, ${{ node }}$ means that ${{ node }}$ is true, and $\neg {{ node }}$ that it is false.

parts:
  term:
    ask: >
      What is $P({{ event({node: world[node]}) }} \mid {{ event(row) }})$?
    kind: probability
    answer: terms[node]
    hints: Find the row for these states of the parents. The table gives the probability of true.
    mistakes:
      complement: 1 - terms[node] => This looks like the probability of the other state of ${{ node }}$ in that row.

  joint:
    ask: What is $P({{ event(world) }})$?
    kind: probability
    answer: chain_rule([term, *[terms[name] for name in world if name != node]])
    hints:
      - Take one number from each table, in the row for the parents' states in this assignment.
      - Where a variable is false, take 1 minus the entry. Then multiply the four numbers.
    mistakes:
      complement_forgotten: prod([terms[name] if world[name] else 1 - terms[name] for name in world])
        => This looks as if each entry was used as printed. A false variable needs 1 minus it.
      independence_assumed: >
        prod([probability(net, {name: world[name]}) for name in world])
        => This looks like the product of four marginals, as if there were no arrows. Condition each variable on its parents.
      prior_left_out: prod([terms[name] for name in world if net.parents(name)])
        => This looks as if only variables with parents gave a factor. Every variable gives one.

  partial:
    ask: Now the state of ${{ unknown }}$ is left open. What is $P({{ event(rest) }})$?
    kind: probability
    answer: disjoint_union([joint, probability(net, other)])
    hints: Two full assignments agree with this one, and you have the probability of one of them.
    mistakes:
      factor_dropped: joint / terms[unknown]
        => This looks as if the factor of ${{ unknown }}$ was just left out. Other factors depend on its state, so add up both cases.
      one_case_only: any_of([joint, probability(net, other)]) => This looks like one state of ${{ unknown }}$ only. Add the other.

solution: |
  Each table gives one number. For a false variable it is 1 minus the entry.

  {{ table(["Factor", "Value"], [[f"${factors({event({name: world[name]}): [event({up: world[up]}) for up in net.parents(name)]})}$", terms[name]] for name in world]) }}

  Their product is $P({{ event(world) }}) = {{ joint }}$.

  With the other state of ${{ unknown }}$, the four numbers are
  {{ words([chain_rule_terms(net, other)[name] for name in world]) }}, whose product is {{ probability(net, other) }}.
  The two assignments exclude each other, so $P({{ event(rest) }})$ is their sum:

  $${{ joint }} + {{ probability(net, other) }} = {{ partial }}$$
