format: 1
title: The posterior as a function of the prevalence
order: 60

stories:
  - {many: people, are: have a disease, test: A screening test}
  - {many: circuit boards, are: are faulty, test: An inspection}
  - {many: payments, are: are fraudulent, test: A fraud check}
  - {many: wells, are: contain lead, test: A quick assay}

params:
  hit: between(0.7, 0.95, 0.05)
  alarm: pick([0.01, 0.02, 0.03, 0.04, 0.06, 0.08])
  target: pick([0.5, 0.75, 0.8, 0.9])
  needed: target * alarm / (target * alarm + (1 - target) * hit)

statement: |
  A share $p$ of all {{ story.many }} {{ story.are }} ($D$); this is the prevalence. {{ story.test }}
  is positive ($+$) with probability {{ hit }} when $D$ holds, and with probability {{ alarm }} when
  it does not.

parts:
  positive:
    ask: Write $P(+)$ in terms of $p$.
    kind: formula
    symbols: {p: probability}
    answer: p * {{ hit }} + (1 - p) * {{ alarm }}
    hints: A positive result comes about in two ways, with $D$ and without it.
    mistakes:
      true_positives_only: p * {{ hit }}
      unweighted_false_alarms: p * {{ hit }} + {{ alarm }}
        => This looks as if the false-alarm rate was applied to everyone. It applies only where $D$ is false.
      specificity: p * {{ hit }} + (1 - p) * {{ 1 - alarm }}

  posterior:
    ask: Write $P(D \mid +)$ in terms of $p$.
    kind: formula
    symbols: {p: probability}
    answer: p * {{ hit }} / {{ positive }}
    hints: Of all the positive results, what share are true positives?
    mistakes:
      inverse: >
        {{ hit }} => This looks like $P(+ \mid D)$. The question asks for $P(D \mid +)$.
      forgot_to_normalise: p * {{ hit }} => This looks like $P(D, +)$. It still has to be divided by $P(+)$.
      base_rate_ignored: >
        {{ hit }} / {{ hit + alarm }}
        => This looks as if $D$ and $\neg D$ were taken to be equally common. The prevalence matters.

  threshold:
    ask: At what prevalence is $P(D \mid +)$ exactly {{ target }}?
    kind: probability
    answer: needed
    hints:
      - Set your formula equal to {{ target }}, and solve for $p$.
      - There must be {{ target / (1 - target) }} times as many true positives as false alarms.
    mistakes:
      posterior_and_prevalence_swapped: after_tests(target, hit, alarm)
        => This looks like the posterior at a prevalence of {{ target }}. Here {{ target }} is the posterior, and the prevalence is the
        unknown.

solution: |
  A positive result is a true positive, with probability ${{ hit }}\,p$, or a false alarm, with probability
  ${{ alarm }}\,(1 - p)$. The posterior is the share of the first kind:

  $$P(+) = {{ hit }}\,p + {{ alarm }}\,(1 - p)$$

  $$P(D \mid +) = \frac{ {{ hit }}\,p }{ {{ hit }}\,p + {{ alarm }}\,(1 - p)}$$

  For a posterior of {{ target }}, true positives and false alarms must stand as {{ target }} to
  {{ 1 - target }}:

  $$\frac{ {{ hit }}\,p }{ {{ alarm }}\,(1 - p) } = \frac{ {{ target }} }{ {{ 1 - target }} }$$

  So $p {{ equals(threshold) }}$. As $p$ falls towards 0 the posterior does too, however good the test is:

  {{ table(["prevalence", "posterior"], [[text(p), rounded(after_tests(p, hit, alarm), 3)] for p in [0.001, 0.01, 0.1, 0.5]]) }}
