format: 1
title: Multiplying factors
difficulty: easy
order: 10

params:
  letters: pick(["XYZW", "ABCD", "RSTU", "JKLM"])
  x: letters[0]
  y: letters[1]
  z: letters[2]
  w: letters[3]
  sizes: pick([(2, 2, 2), (3, 2, 2), (2, 2, 3), (2, 3, 2)])
  phi: >
    Factor({x: range(sizes[0]), y: range(sizes[1])}, sample(range(2, 10), sizes[0] * sizes[1]))
  psi: >
    Factor({y: range(sizes[1]), z: range(sizes[2])}, [n / 10 for n in sample(range(1, 10), sizes[1] * sizes[2])])
  at: >
    {name: between(0, size - 1) for name, size in zip([x, y, z], sizes)}
  further: between(3, 12)
  both: factor_product([phi, psi])
  line: >
    [at | {y: state} for state in range(sizes[1])]

statement: |
  A factor gives a non-negative number to each assignment of its variables. Here are two that share
  the variable ${{ y }}$.

  {{ figures([show_factor(phi, "φ"), show_factor(psi, "ψ")]) }}

parts:
  entry:
    ask: What is the value of the product $\varphi \cdot \psi$ at ${{ event(at) }}$?
    kind: number
    answer: factor_value(both, at)
    hints:
      - In each table, find the one row that agrees with this assignment.
      - Both rows must have ${{ y }} = {{ at[y] }}$. Multiply their values.
    mistakes:
      added_for_multiplied: phi.value(at) + psi.value(at) => This looks as if the two values were added. A product of factors multiplies them.
      rows_do_not_agree: any_of([phi.value(at) * psi.value(row) for row in line if row != at])
        => This looks as if the two rows differ on ${{ y }}$. They must agree on what they share.

  summed:
    ask: >
      Summing ${{ y }}$ out of the product leaves a factor $\tau({{ x }}, {{ z }})$. What is its
      value at ${{ event({x: at[x], z: at[z]}) }}$?
    kind: number
    answer: entry + sum([factor_value(both, row) for row in line if row != at])
    hints: You need the product's value for each state of ${{ y }}$, and you have one of them already.
    mistakes:
      summed_before_multiplying: phi.marginalize(y).value(at) * psi.marginalize(y).value(at)
        => This looks as if ${{ y }}$ was summed out of each factor on its own. Both mention it, so multiply first.
      averaged_for_summed: both.marginalize(y).value(at) / sizes[1]
        => This looks like the average over ${{ y }}$. To sum a variable out, add the values and do not divide.

  rows:
    ask: >
      A third factor is over ${{ z }}$ and a new variable ${{ w }}$, which has {{ further }} states.
      How many rows does the product of $\varphi$, $\psi$ and this factor have?
    kind: count
    answer: joint_entries([*sizes, further])
    hints: The product is over every variable that some factor mentions, each taken once.
    mistakes:
      shared_counted_twice: len(phi.values) * len(psi.values) * sizes[2] * further
        => This looks as if every row was paired with every other. Only rows that agree on their shared variables are combined.
      sizes_added: len(phi.values) + len(psi.values) + sizes[2] * further
        => This looks as if the tables' rows were added up. The product has a row for each combination of states, so multiply the numbers of
        states.

solution: |
  Take the row of each table that agrees with ${{ event(at) }}$, and multiply:
  ${{ phi.value(at) }} \times {{ psi.value(at) }} = {{ entry }}$. The whole product is

  {{ show_factor(both, "φψ") }}

  To sum ${{ y }}$ out, add the rows that differ only in ${{ y }}$:

  $$\tau({{ at[x] }}, {{ at[z] }}) = {{ join([both.value(row) for row in line], " + ") }} = {{ summed }}$$

  The product of all three factors is over {{ words(letters) }}, so it has
  ${{ join([*sizes, further], " \times ") }} = {{ rows }}$ rows.
