format: 1
title: Events that overlap
difficulty: easy
order: 50

stories:
  - {many: students at a college, one: student, a: study a language, b: play a sport}
  - {many: flats in a town, one: flat, a: have a balcony, b: have a parking space}
  - {many: orders at a web shop, one: order, a: use a voucher, b: include a gift}
  - {many: cars at an inspection, one: car, a: need new tyres, b: need new brakes}

params:
  regions: random_distribution(4, step=0.01, least=0.06)
  a: regions[0] + regions[1]
  b: regions[1] + regions[2]
  both: regions[1]

statement: |
  Of the {{ story.many }}, {{ percent(a) }} {{ story.a }} (event $A$) and {{ percent(b) }}
  {{ story.b }} (event $B$). Both figures include the {{ percent(both) }} of all the
  {{ story.one }}s for which $A$ and $B$ are both true. One {{ story.one }} is picked at random.

parts:
  either:
    ask: What is $P(A \text{ or } B)$, the probability that at least one of the two is true?
    kind: probability
    answer: union(a, b, both)
    hints:
      - In $P(A) + P(B)$, which {{ story.one }}s are counted twice?
      - Subtract the overlap once, $P(A) + P(B) - P(A \text{ and } B)$.
    mistakes:
      overlap_counted_twice: a + b => This looks like $P(A) + P(B)$, which counts the overlap twice.
      overlap_left_out: a + b - 2 * both => This looks as if the overlap was taken away twice. "At least one" includes "both".
      independence_assumed: a + b - a * b => This looks as if the overlap was taken to be $P(A)\,P(B)$. Use the one that is given.

  none_true:
    ask: What is the probability that neither is true?
    kind: probability
    answer: complement(either)
    hints: What is the opposite of "at least one"?
    mistakes:
      not_both_for_neither: 1 - both => This looks like "not both", which still allows one of the two.
      independence_assumed: (1 - a) * (1 - b) => This looks like $P(\neg A)\,P(\neg B)$, which is right only for independent events.

  just_one:
    ask: What is the probability that exactly one of the two is true?
    kind: probability
    answer: either - both
    hints:
      - Draw two overlapping circles, and fill in the overlap first.
      - Take "both" away from "at least one".
    mistakes:
      at_least_one_for_exactly_one: either => This looks like "at least one", which also includes "both".
      one_case_only: any_of([a - both, b - both]) => This looks like one of the two ways. It may be $A$ without $B$, or $B$ without $A$.

solution: |
  $P(A) + P(B)$ counts the overlap twice, so subtract it once:

  $$P(A \text{ or } B) = {{ a }} + {{ b }} - {{ both }} = {{ either }}$$

  {{ venn("A", "B", regions, shade=["a", "both", "b"]) }}

  "Neither" is all that lies outside the circles: $1 - {{ either }} = {{ none_true }}$.

  "Exactly one" is the shaded part without the overlap:
  ${{ either }} - {{ both }} = {{ just_one }}$.

explore: beliefs
