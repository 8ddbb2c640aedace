format: 1
title: The size of a joint table
difficulty: easy
order: 130

stories:
  - {setting: A spam filter describes an email by, things: words, each: present or absent}
  - {setting: A control room describes a plant by, things: valves, each: open or shut}
  - {setting: A clinic describes a patient by, things: symptoms, each: present or absent}
  - {setting: A display is described by, things: pixels, each: lit or dark}

params:
  n: pick([between(8, 30), between(35, 100, 5)])
  few: between(3, 12)
  sizes: sorted([between(2, 4), between(3, 6), between(3, 10)])

require:
  - abs(n - few) > 1

statement: |
  {{ story.setting }} {{ n }} {{ story.things }}, each of which is {{ story.each }}. That makes
  {{ n }} binary variables.

  A distribution's *free parameters* are the numbers that you must give before the rest follow from
  the rule that probabilities sum to 1.

parts:
  entries:
    ask: Take just {{ few }} of the variables. How many entries does their joint table have?
    kind: count
    answer: joint_entries(few)
    hints:
      - There is one entry for each way to give every variable a value.
      - Each further variable doubles the table. You may type a power.
    mistakes:
      sizes_added: 2 * few => This looks like two entries per variable. The table has one per combination of values.
      power_reversed: few ** 2
        => This looks like ${{ few }}^2$. Each further variable doubles the count, so the number of variables belongs in the exponent.
      free_only: joint_parameters(few) => This looks as if an entry was left out. This part counts every entry, free or not.

  free:
    ask: How many free parameters does the joint table of all {{ n }} variables have?
    kind: count
    answer: joint_parameters(n)
    hints: The entries have a known total. How many of them does that fix?
    mistakes:
      every_cell: joint_entries(n)
      exponent_reduced: joint_entries(n - 1)
        => This looks as if 1 was subtracted in the exponent. Work out the number of entries first, and then subtract.

  independent:
    ask: How many free parameters are needed if all {{ n }} variables are independent?
    kind: count
    answer: independent_parameters(n)
    hints: The joint is then a product of marginals. How many numbers does one binary marginal need?
    mistakes:
      every_cell: 2 * n => This looks like every entry of every marginal. Each marginal sums to 1, so not all its entries are free.
      one_subtracted: any_of([2 * n - 1, n - 1]) => This looks as if 1 was subtracted from the total. Each marginal sums to 1 on its own.

  mixed:
    ask: Another model has just three variables, with {{ words(sizes) }} values. How many free parameters does their full joint table have?
    kind: count
    answer: joint_parameters(sizes)
    hints: Count the combinations of values first.
    diagnose: yes

  mixed_independent:
    ask: How many free parameters are needed if those three variables are independent?
    kind: count
    answer: independent_parameters(sizes)
    hints: Count the free parameters of each marginal, and add them.
    mistakes:
      every_cell: sum(sizes) => This looks like every entry of the three marginals. Each marginal sums to 1.
      one_subtracted: sum(sizes) - 1 => This looks as if 1 was subtracted from the total. Each marginal sums to 1 on its own.
      variables_taken_as_binary: 3
        => This looks like the number of variables. How many numbers each needs depends on how many values it has.

solution: |
  Each binary variable doubles the table, so {{ few }} of them have $2^{{ few }} = {{ entries }}$ entries.

  All {{ n }} have $2^{{ n }}$ entries. They sum to 1, which fixes
  the last of them. That leaves $2^{{ n }} - 1 {{ equals(free) }}$ free parameters.

  Independent variables need only their marginals, at one number each: {{ independent }} in all.

  The other model has ${{ join(sizes, " \times ") }} = {{ mixed + 1 }}$ combinations, so
  its table has {{ mixed }} free parameters. If its variables are independent, each needs one
  fewer than it has values: ${{ join([size - 1 for size in sizes], " + ") }} = {{ mixed_independent }}$.

  Without independence the sizes multiply, and with it they add.
