format: 1
title: Counting the satellite's parameters
order: 30

params:
  edges: list(network_edges(satellite()))
  means: dict(B="battery", S="solar panel", E="electrical system", D="trajectory", C="communication")
  binary: flip(0.15) # the textbook's satellite, with 10 against 31
  states: >
    {name: 2 if binary else between(2, 5) for name in means}
  arrow: tuple(pick(["BS", "SB", "BD", "BC", "SD", "SC", "DC", "CD"]))
  above: >
    {name: [states[parent] for parent in parents(edges, name)] for name in means}
  own: >
    {name: cpt_parameters(states[name], above[name]) for name in means}

statement: |
  A satellite's network grades the condition of its
  {{ words([f"{means[name]} $({name})$" for name in means]) }}. The figure gives each one's number of states.

  {{ dag(edges, captions={name: f"{states[name]} states" for name in means}) }}

  A table's **free parameters** are the entries that remain to be chosen, given that each
  distribution in it sums to 1.

parts:
  electrical:
    ask: How many free parameters does the table $P(E \mid B, S)$ have?
    kind: count
    answer: cpt_parameters(states.E, above.E)
    hints: It holds one distribution over $E$ for each combination of the states of $B$ and $S$.
    mistakes:
      every_cell: cpt_entries(states.E, above.E)
      one_subtracted: cpt_entries(states.E, above.E) - 1 => This looks as if the whole table summed to 1. Each of its distributions does.
      sizes_added: cpt_parameters(states.E, [sum(above.E)]) when above.E != [2, 2]

  network:
    ask: How many free parameters does the whole network have?
    kind: count
    answer: electrical + sum([own[name] for name in "BSDC"])
    hints: Count each of the five tables on its own. One with no parents is a single distribution.
    mistakes:
      every_cell: sum([cpt_entries(states[name], above[name]) for name in means])
      priors_left_out: electrical + own.D + own.C => This looks as if $B$ and $S$ were left out. A variable with no parents has a table too.
      tables_multiplied: prod(own.values()) => This looks as if the tables' counts were multiplied. Each is filled in separately.

  joint:
    ask: How many would one joint table over the five variables have?
    kind: count
    answer: joint_parameters(states.values())
    hints: It has a cell for each combination of all five, and is a single distribution.
    diagnose: yes

  extended:
    ask: How many would the network have with one more arrow, ${{ arrow[0] }} \to {{ arrow[1] }}$?
    kind: count
    answer: network + network_parameters(edges + [arrow], states) - network_parameters(edges, states)
    hints: Only one table changes, that of the variable which gains a parent.
    mistakes:
      wrong_table_enlarged: network + own[arrow[0]] * (states[arrow[1]] - 1) when own[arrow[0]] * (states[arrow[1]] - 1) != own[arrow[1]] * (states[arrow[0]] - 1)
        => This looks as if the table at the arrow's start grew. Only the variable that the arrow points to gains a parent, so only its
        table grows.
      old_table_kept: network + own[arrow[1]] * states[arrow[0]]
        => This looks as if the larger table was added to the old one. The larger table replaces the old one.

solution: |
  A table has a row for each combination of its parents' states, and in each row all the entries but
  one are free.

  {{ table(["Table", "Rows", "Free in each", "Free"], [[f"${factors({name: parents(edges, name)})}$", cpt_rows(above[name]), states[name] - 1, own[name]] for name in means]) }}

  The network has ${{ join(own.values(), " + ") }} = {{ network }}$ free parameters. A joint table
  has ${{ join(states.values(), " \times ") }} - 1 = {{ joint }}$.
  {{ "" if binary else f"(With two states each, it would be {network_parameters(edges)} against {joint_parameters(5)}.)" }}

  The new arrow multiplies the rows of the table for ${{ arrow[1] }}$ by {{ states[arrow[0]] }}, so
  its count rises from {{ own[arrow[1]] }} to {{ own[arrow[1]] * states[arrow[0]] }}, and the
  network's to {{ extended }}.
