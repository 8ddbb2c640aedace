format: 1
title: Programming Bayes' theorem
difficulty: easy
order: 10

statement: |
  A share `prior` of people have a disease, $D$. A test is positive for a share `sensitivity` of
  those who have it, and for a share `false_alarm` of those who do not.

parts:
  function:
    ask: Write `posterior(prior, sensitivity, false_alarm)`, which returns $P(D \mid +)$.
    kind: code
    function: posterior
    inputs:
      prior: between(0.01, 0.5, 0.01)
      sensitivity: between(0.5, 0.99, 0.01)
      false_alarm: between(0.01, 0.3, 0.01)
    edge_cases:
      - prior: 0.000001
      - false_alarm: 0.000001
    answer: after_tests(prior, sensitivity, false_alarm)
    model: |
      def posterior(prior, sensitivity, false_alarm):
          hit = prior * sensitivity
          return hit / (hit + (1 - prior) * false_alarm)
    hints: There are two ways to test positive. Work out the probability of each.
    mistakes:
      forgot_to_normalise: prior * sensitivity => This returns $P(D, +)$. It still has to be divided by $P(+)$.
      inverse: sensitivity => This returns $P(+ \mid D)$, which is the question turned round.
      base_rate_ignored: sensitivity / (sensitivity + false_alarm) => This ignores the prior, as if half of all people had the disease.
      unweighted_false_alarms: prior * sensitivity / (prior * sensitivity + false_alarm)
        => Only healthy people can raise a false alarm, so weight it by `1 - prior`.
      specificity: after_tests(prior, sensitivity, 1 - false_alarm)
        => This treats `false_alarm` as the specificity. It is $P(+ \mid \neg D)$ already.

solution: |
  A positive result comes with the disease or without it, so

  $$P(D \mid +) = \frac{P(+ \mid D)\,P(D)}{P(+ \mid D)\,P(D) + P(+ \mid \neg D)\,P(\neg D)}$$
