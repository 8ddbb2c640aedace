format: 1
title: The chain rule
difficulty: easy
order: 70

stories:
  - {unit: one morning's journey to work, events: [it rains, the bus is late, the connecting train is missed]}
  - {unit: one visit to a web shop, events: [the visitor is signed in, the visitor reads a review, the visitor buys something]}
  - {unit: one football match, events: [the home side scores first, the home side leads at half-time, the home side wins]}
  - {unit: one seed in a garden, events: [it is sown under glass, it sprouts within a week, it flowers by midsummer]}

params:
  a: between(0.15, 0.65, 0.05)
  b_a: between(0.55, 0.9, 0.05)
  b_not_a: between(0.1, 0.45, 0.05)
  c_ab: between(0.55, 0.9, 0.05)
  c_a_not_b: between(0.1, 0.45, 0.05)
  sequence: shuffle("ABC")

require:
  - distinct([a, b_a, b_not_a, c_ab, c_a_not_b])
  - b_a + b_not_a != 1 and c_ab + c_a_not_b != 1 # or two mistakes would look alike
  - sequence != list("ABC") # the order that the other parts show

statement: |
  For {{ story.unit }}, $A$ is "{{ story.events[0] }}", $B$ is "{{ story.events[1] }}" and $C$ is
  "{{ story.events[2] }}". You will not need all of these probabilities.

  - $P(A) = {{ a }}$
  - $P(B \mid A) = {{ b_a }}$
  - $P(B \mid \neg A) = {{ b_not_a }}$
  - $P(C \mid A, B) = {{ c_ab }}$
  - $P(C \mid A, \neg B) = {{ c_a_not_b }}$

parts:
  two:
    ask: What is $P(A, B)$, the probability that both $A$ and $B$ happen?
    kind: probability
    answer: chain_rule([a, b_a])
    hints: First $A$ must happen. Then $B$ must happen, given that $A$ has.
    mistakes:
      conditional_for_joint: b_a
        => This looks like $P(B \mid A)$, which assumes that $A$ has happened. Multiply it by the probability that $A$ does.
      independence_assumed: a * total_probability([a, 1 - a], [b_a, b_not_a])
        => This looks like $P(A)\,P(B)$, which is right only for independent events.
      summed_over_both_branches: total_probability([a, 1 - a], [b_a, b_not_a])
        => This looks like $P(B)$, which also counts the cases where $A$ does not happen.

  three:
    ask: What is $P(A, B, C)$?
    kind: probability
    answer: chain_rule([two, c_ab])
    hints: Go on from $P(A, B)$, with one more factor.
    mistakes:
      conditional_for_joint: c_ab
        => This looks like $P(C \mid A, B)$, which assumes that $A$ and $B$ have happened. Multiply it by the probability that they do.
      factor_left_out: any_of([b_a * c_ab, a * c_ab]) => This looks like a product of only two factors. Each of the three events needs one.

  negated:
    ask: What is $P(A, \neg B, \neg C)$?
    kind: probability
    answer: chain_rule([a, complement(b_a), complement(c_a_not_b)])
    hints:
      - The product is $P(A)\,P(\neg B \mid A)\,P(\neg C \mid A, \neg B)$.
      - A complement keeps its condition, as in $P(\neg B \mid A) = 1 - P(B \mid A)$.
    mistakes:
      wrong_condition_used: a * (1 - b_a) * (1 - c_ab) => This looks as if the last factor was conditioned on $B$. Here $B$ does not happen.
      complement_of_the_condition: a * b_not_a * (1 - c_a_not_b) => This looks as if $P(B \mid \neg A)$ was used for $P(\neg B \mid A)$.
      complement_forgotten: any_of([a * (1 - b_a) * c_a_not_b, a * b_a * (1 - c_a_not_b)])
        => This looks as if $B$ or $C$ was taken to happen. Both need a complement.

  product:
    ask: >
      The chain rule holds in any order. Write $P(A, B, C)$ as a product that starts with
      ${{ sequence[0] }}$, brings in ${{ sequence[1] }}$ next and ${{ sequence[2] }}$ last. Assume no
      independence.
    kind: factorization
    names: [A, B, C]
    answer: combinations(sequence, 2)
    hints: Each event is conditioned on all those that were brought in before it.
    mistakes:
      only_the_previous_event: zip(sequence[:2], sequence[1:])
        => This looks as if each event was conditioned on only the one before it, which assumes an independence.
      order_reversed: combinations(reversed(sequence), 2) => This looks like the chain rule for the opposite order.

solution: |
  Multiply along a branch, conditioning each event on all that came before it. Each box shows the
  probability of the whole way to it.

  {{ tree(("A", a, [("A, B", two, [("A, B, C", three), ("A, B, ¬C", two - three)]), ("A, ¬B", a - two, [("A, ¬B, C", a - two - negated), ("A, ¬B, ¬C", negated)])]), marked=["A, B, C", "A, ¬B, ¬C"]) }}

  - $P(A, B) = {{ a }} \times {{ b_a }} = {{ two }}$
  - $P(A, B, C) = {{ two }} \times {{ c_ab }} = {{ three }}$
  - $P(A, \neg B, \neg C) = {{ a }} \times {{ 1 - b_a }} \times {{ 1 - c_a_not_b }} = {{ negated }}$

  In the order {{ sequence }}, the same rule gives
  {{ factors(factorization(combinations(sequence, 2))) }}.
