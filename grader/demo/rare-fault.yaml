format: 1
title: A good test for a rare fault
topic: bayes

params:
  rate: between(0.002, 0.012, 0.001)
  hit: between(0.9, 0.99, 0.01)
  alarm: between(0.03, 0.09, 0.01)

statement: |
  Of the valves that a factory makes, {{ percent(rate) }} are faulty. A test rejects
  {{ percent(hit) }} of the faulty valves, and {{ percent(alarm) }} of the sound ones.

parts:
  faulty:
    ask: A valve is rejected. What is the probability that it is faulty?
    kind: probability
    answer: rate * hit / (rate * hit + (1 - rate) * alarm)
    mistakes:
      inverse: hit => This looks like the probability that a faulty valve is rejected.
      forgot_to_normalise: rate * hit => This still has to be divided by the probability of a rejection.

  why:
    ask: The test is usually right. Explain why most of the valves that it rejects are sound.
    kind: text
    answer: >
      Faults are rare. So the false alarms, {{ percent(alarm) }} of nearly all the valves, outnumber
      the faulty valves, which are only {{ percent(rate) }} of them.
    rubric:
      Says that faults are rare: 3
      Compares the false alarms with the true ones: 2
      Confuses $P(F \mid R)$ with $P(R \mid F)$: -1

solution: |
  Write $F$ for faulty and $R$ for rejected. By Bayes' theorem,

  $$P(F \mid R) = \frac{ {{ rate }} \times {{ hit }} }{ {{ rate }} \times {{ hit }} + {{ 1 - rate }} \times {{ alarm }} } {{ equals(faulty) }}$$
