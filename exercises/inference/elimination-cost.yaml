format: 1
title: What an elimination costs
difficulty: hard
order: 120

params:
  edges: random_dag(7, arrows=between(7, 8), max_parents=2)
  nodes: sorted(set(flatten(edges)))
  states: >
    {name: between(2, 5) for name in nodes}
  scopes: >
    {name: {name, *parents(edges, name)} for name in nodes}
  arrow: pick(edges)
  turn: shuffle(arrow)
  x: turn[0]
  y: turn[1]
  used_first: >
    [name for name in nodes if x in scopes[name]]
  used_second: >
    [name for name in nodes if y in scopes[name] and name not in used_first]
  neighbours: >
    {name: {*parents(edges, name), *children(edges, name)} for name in turn}

require:
  - len(used_first) > 1 and len(used_second) > 0
  - len(second) > 1

statement: |
  Variable elimination starts with one factor for each variable of this network: its table. To
  eliminate a variable, it multiplies all the factors that mention it, sums it out, and puts the
  result in their place.

  {{ dag(edges) }}

  {{ table(["Variable", *nodes], [["States", *states.values()]]) }}

  Nothing is observed. We eliminate {{ x }} first, and then {{ y }}.

parts:
  first:
    ask: Eliminating {{ x }} gives a new factor. Which variables does it mention?
    kind: set
    names: nodes
    answer: set(flatten([list(scopes[name]) for name in used_first])) - {x}
    hints:
      - Write down the seven factors. {{ x }} is in its own table and in those of its children.
      - Collect every variable of those factors. Summing out removes just one.
    mistakes:
      other_parents_overlooked: neighbours[x] when set(markov_blanket(edges, x)) != neighbours[x]
        => This looks like the neighbours of {{ x }} alone. The table of each child of {{ x }} also mentions that child's other parents.
      not_summed_out: >
        [x, *markov_blanket(edges, x)] => This looks like the variables of the product. Summing out {{ x }} then removes it from the factor.

  second:
    ask: Then eliminating {{ y }} gives a second new factor. Which variables does that mention?
    kind: set
    names: nodes
    answer: (first | set(flatten([list(scopes[name]) for name in used_second]))) - {x, y}
    hints: The tables that went into the first step are gone, and its result is a factor like any other.
    mistakes:
      new_factor_overlooked: any_of([set(markov_blanket(edges, y)) - {x}, set(flatten([list(scopes[name]) for name in used_second])) - {y}]) when not first - {y} <= set(markov_blanket(edges, y))
        => This looks as if only the original tables were used. The first step's result counts too.
      eliminated_variable_kept: any_of([{*markov_blanket(edges, x), *markov_blanket(edges, y)} - gone for gone in [{x}, {y}, set()]])
        => This looks as if a variable was kept after it had been summed out.

  entries:
    ask: How many entries does this second factor have?
    kind: count
    answer: joint_entries([states[name] for name in second])
    hints: It has one for each combination of its variables' states.
    mistakes:
      sizes_added: sum([states[name] for name in second])
      not_summed_out: states[y] * joint_entries([states[name] for name in second])
        => This looks like the size of the product. Summing out {{ y }} then removes it from the factor.

solution: |
  The factors that mention {{ x }} are
  {{ words([f"${factors({name: sorted(parents(edges, name))})}$" for name in used_first]) }}.
  Multiplying them and summing out {{ x }} leaves $\tau_1({{ join(first) }})$.

  Now {{ y }} is mentioned by $\tau_1$ and by
  {{ words([f"${factors({name: sorted(parents(edges, name))})}$" for name in used_second]) }}.
  Multiplying these and summing out {{ y }} leaves $\tau_2({{ join(second) }})$, which has
  ${{ join([states[name] for name in second], " \times ") }} = {{ entries }}$ entries.

  A new factor can tie together variables that had no table in common. That is why the order of
  elimination decides the cost, though never the result.
