format: 1
title: Filling in a factor product
difficulty: easy
order: 20

params:
  letters: pick(["XYZ", "ABC", "RST", "JKL"])
  x: letters[0]
  y: letters[1]
  z: letters[2]
  left: sample(range(2, 10), 4)
  right: sample(range(2, 10), 4)
  phi: >
    Factor({x: [0, 1], y: [0, 1]}, left)
  psi: >
    Factor({y: [0, 1], z: [0, 1]}, right)
  both: factor_product([phi, psi])
  pairs: assignments([0, 1], [0, 1])

statement: |
  These two factors share the variable ${{ y }}$.

  {{ figures([show_factor(phi, "φ"), show_factor(psi, "ψ")]) }}

parts:
  product:
    ask: Fill in the product $\varphi \cdot \psi$.
    kind: table
    columns: "{{ z }}"
    answer: both
    weight: 2
    hints: For each cell, take the one row of each factor that agrees with it, and multiply.
    mistakes:
      added_for_multiplied: >
        [[left[2 * i + j] + right[2 * j + k] for k in [0, 1]] for i, j in pairs]
        => This looks as if the values were added. A product of factors multiplies them.
      rows_do_not_agree: >
        [[left[2 * i + j] * right[2 * k + j] for k in [0, 1]] for i, j in pairs]
        => This looks as if ${{ y }}$ and ${{ z }}$ changed places in $\psi$. The two rows must agree on ${{ y }}$.

  summed:
    ask: Sum ${{ y }}$ out of the product.
    kind: table
    columns: "{{ z }}"
    answer: product.marginalize(y)
    hints: Each cell is the sum of two cells of the product that differ only in ${{ y }}$.
    mistakes:
      wrong_variable_summed: >
        [product.marginalize(x).values[:2], product.marginalize(x).values[2:]]
        => This looks as if ${{ x }}$ was summed out. Add the cells that differ only in ${{ y }}$.
      summed_before_multiplying: >
        [[sum(left[2 * i:2 * i + 2]) * (right[k] + right[2 + k]) for k in [0, 1]] for i in [0, 1]]
        => This looks as if ${{ y }}$ was summed out of each factor on its own. Both mention it, so multiply first.

solution: |
  Each entry of the product multiplies the two rows that agree with it. The first is
  ${{ left[0] }} \times {{ right[0] }} = {{ both.values[0] }}$.

  {{ show_factor(both, "φψ") }}

  Summing out ${{ y }}$ adds the entries that differ only in ${{ y }}$. The first is
  ${{ both.values[0] }} + {{ both.values[2] }} = {{ summed.values[0] }}$.

  {{ show_factor(both.marginalize(y), "τ") }}
