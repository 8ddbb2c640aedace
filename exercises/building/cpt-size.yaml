format: 1
title: The size of a conditional probability table
difficulty: easy
order: 20

stories:
  - {subject: a harvest, child: Yield, parents: [Soil, Rainfall, Seed, Fertiliser]}
  - {subject: a railway line, child: Delay, parents: [Weather, Season, Traffic, Train]}
  - {subject: a loan, child: Risk, parents: [Income, Debt, Age, Job]}
  - {subject: a drone's flight, child: Range, parents: [Wind, Load, Battery, Route]}

params:
  states: between(3, 7)
  causes: sample(story.parents, pick([2, 3, 3, 4]))
  parent_states: [between(2, 6) for cause in causes]

require:
  - sum(parent_states) != 2 ** len(causes) # or two mistakes would look alike
  - distinct([rows, free, states * sum(parent_states)]) and rows != (states - 1) * sum(parent_states)

statement: |
  In a Bayesian network that models {{ story.subject }}, the variable {{ story.child }} has
  {{ states }} states. It has {{ spelled(len(causes)) }} parents:
  {{ words([f"{cause} with {n} states" for cause, n in zip(causes, parent_states)]) }}.

  {{ dag([(cause, story.child) for cause in causes], query=[story.child]) }}

  Its conditional probability table has one row for each combination of the parents' states, and
  one column for each state of {{ story.child }}.

parts:
  rows:
    ask: How many rows does the table have?
    kind: count
    answer: cpt_rows(parent_states)
    hints: Each state of one parent can occur together with each state of every other.
    diagnose: yes

  entries:
    ask: How many entries does it have, counting every cell?
    kind: count
    answer: cpt_entries(states, [rows])
    hints: Each row holds one probability for each state of {{ story.child }}.
    mistakes:
      sizes_added: cpt_entries(states, [sum(parent_states)])
      rows_only: rows
      free_only: cpt_parameters(states, [rows])

  free:
    ask: How many of them are free parameters, which the others do not determine?
    kind: count
    answer: cpt_parameters(states, [rows])
    hints:
      - Each row is a distribution of its own, so it sums to 1.
      - In each row, the last entry follows from the others.
    mistakes:
      every_cell: entries
      one_subtracted: entries - 1 => This looks as if the whole table summed to 1. Each row does, on its own.
      sizes_added: cpt_parameters(states, [sum(parent_states)])
      rows_only: rows => This looks like one parameter for each row, which is enough only for two states.

  joint:
    ask: How many free parameters would one joint table over {{ story.child }} and its parents have?
    kind: count
    answer: mass_parameters(entries)
    hints: The joint table has the same cells, but is a single distribution.
    mistakes:
      every_cell: entries
      each_row_taken_to_sum_to_1: free => This looks as if each row summed to 1. In a joint table, only the whole does.

solution: |
  The parents' states combine in ${{ join(parent_states, " \times ") }} = {{ rows }}$ ways, and each
  way has a row. With {{ states }} columns there are ${{ rows }} \times {{ states }} = {{ entries }}$
  entries.

  Each row sums to 1, so its last entry follows from the others. That leaves
  ${{ rows }} \times ({{ states }} - 1) = {{ free }}$ free parameters.

  A joint table has the same {{ entries }} cells, but only their total is fixed, so it has
  ${{ entries }} - 1 = {{ joint }}$ free parameters.

explore: cpt-size
