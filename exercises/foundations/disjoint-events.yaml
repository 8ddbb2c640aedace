format: 1
title: Complements and disjoint events
difficulty: easy
order: 40

stories:
  - {setting: A help desk files each call under exactly one heading., one: call,
     events: [is filed under billing, is filed under delivery, is filed under repairs]}
  - {setting: A recycling plant sends each item to exactly one of its many bins., one: item,
     events: [goes to the paper bin, goes to the glass bin, goes to the metal bin]}
  - {setting: A library keeps each book in exactly one of its many sections., one: book,
     events: [is kept in fiction, is kept in history, is kept in science]}
  - {setting: A ferry company records exactly one reason for each delay., one: delay,
     events: [is put down to fog, is put down to wind, is put down to loading]}

params:
  shares: random_distribution(4, step=0.01, least=0.08)
  a: shares[0]
  b: shares[1]
  c: shares[2]

statement: |
  {{ story.setting }} One {{ story.one }} is picked at random. Here are three of the things that may
  be true of it.

  {{ table(["Event", f"The {story.one} …", "Probability"], zip(["$A$", "$B$", "$C$"], story.events, [a, b, c])) }}

parts:
  not_c:
    ask: What is $P(\neg C)$, the probability that $C$ does not happen?
    kind: probability
    answer: complement(c)
    hints: Either $C$ happens or it does not, so the two probabilities sum to 1.
    mistakes:
      listed_events_only: a + b => This looks like $P(A) + P(B)$. There are more possibilities than the three in the table.
      complement: c => This looks like $P(C)$ itself. Subtract it from 1.

  either:
    ask: What is $P(A \text{ or } B)$?
    kind: probability
    answer: disjoint_union([a, b])
    hints:
      - Can $A$ and $B$ both be true of one {{ story.one }}?
      - For events that exclude each other, the probabilities add.
    mistakes:
      independence_assumed: union(a, b, a * b)
        => This looks as if $P(A)\,P(B)$ was subtracted for an overlap. These events cannot happen together, so there is none.
      multiplied_for_added: a * b
        => This looks like $P(A)\,P(B)$. For "or" between events that cannot happen together, add the probabilities.

  other:
    ask: What is the probability that none of $A$, $B$ and $C$ happens?
    kind: probability
    answer: complement(disjoint_union([either, c]))
    hints: First find the probability that one of the three does happen.
    mistakes:
      independence_assumed: >
        (1 - a) * (1 - b) * (1 - c)
        => This looks like the product of the three complements, which needs independent events. These are not: if one happens, the others
        cannot.
      complement: either + c => This looks like the probability that one of the three does happen.

solution: |
  An event and its complement share the whole probability:

  $$P(\neg C) = 1 - {{ c }} = {{ not_c }}$$

  No two of the events can happen together, so their probabilities add:

  $$P(A \text{ or } B) = {{ a }} + {{ b }} = {{ either }}$$

  "None of them" is the complement of "$A$ or $B$ or $C$":

  $$1 - ({{ either }} + {{ c }}) = {{ other }}$$

  {{ bar_chart(dict(A=a, B=b, C=c, none=other), marked=["none"]) }}

explore: beliefs(both=0)
