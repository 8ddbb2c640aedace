format: 1
title: Specificity and a negative result
order: 50

stories:
  - {setting: A surgery gives a rapid test to every patient with a sore throat., one: patient, many: patients,
     have: have a bacterial infection, has: has a bacterial infection, causes: [infected, not infected]}
  - {setting: An engineer gives an ultrasound test to every weld on an old bridge., one: weld, many: welds, have: are cracked,
     has: is cracked, causes: [cracked, sound]}
  - {setting: A beekeeper gives a quick test for mites to every hive., one: hive, many: hives, have: have mites, has: has mites,
     causes: [with mites, without]}

params:
  prevalence: between(0.05, 0.4, 0.05)
  sensitivity: between(0.6, 0.9, 0.02)
  specificity: between(0.85, 0.98, 0.01)
  miss: complement(sensitivity)
  false_alarm: complement(specificity)

require:
  - distinct([prevalence, miss, false_alarm])

statement: |
  {{ story.setting }} Of these {{ story.many }}, {{ percent(prevalence) }} {{ story.have }}. The
  test's sensitivity, $P(+ \mid D)$, is {{ percent(sensitivity) }}, and its specificity,
  $P(- \mid \neg D)$, is {{ percent(specificity) }}.

  Here $D$ is "this {{ story.one }} {{ story.has }}", for a {{ story.one }} picked at random. Every
  result is either positive ($+$) or negative ($-$).

parts:
  negative:
    ask: What is $P(-)$, the probability of a negative result?
    kind: probability
    answer: total_probability([prevalence, 1 - prevalence], [miss, specificity])
    hints:
      - A negative result is either right, or a case that the test missed.
      - The test misses a case with probability $1 - P(+ \mid D)$.
    mistakes:
      true_negatives_only: (1 - prevalence) * specificity
        => This looks like the true negatives alone. Missed cases are negative results too.
      complement: positive_rate(prevalence, sensitivity, false_alarm)
        => This looks like $P(+)$. The question asks for the probability of the other result.
      sensitivity_for_miss_rate: prevalence * sensitivity + (1 - prevalence) * specificity
        => This looks like the probability that the test is right. Given $D$, a negative result has the probability $1 - P(+ \mid D)$.

  missed:
    ask: The result is negative. What is the probability that the {{ story.one }} {{ story.has }}?
    kind: probability
    answer: bayes(prevalence, miss, negative)
    hints:
      - Of all the negative results, what share are missed cases?
      - Bayes' theorem says $P(D \mid -) = P(- \mid D)\,P(D) / P(-)$.
    mistakes:
      inverse: miss => This looks like $P(- \mid D)$. The question asks for $P(D \mid -)$.
      forgot_to_normalise: prevalence * miss => This looks like $P(D, -)$. It still has to be divided by $P(-)$.
      complement: 1 - after_tests(prevalence, sensitivity, false_alarm, "-")
        => This looks like $P(\neg D \mid -)$, the share of negative results that are right.
      complement_of_the_condition: 1 - after_tests(prevalence, sensitivity, false_alarm)
        => This looks like $1 - P(D \mid +)$. Posteriors after different results need not sum to 1.
      rates_swapped: after_tests(prevalence, specificity, miss, "-")
        => This looks as if the sensitivity and the specificity had changed places.

  found:
    ask: Had the result been positive, what would that probability be?
    kind: probability
    answer: bayes(prevalence, sensitivity, complement(negative))
    hints: You need $P(+)$, which follows from your first answer.
    mistakes:
      inverse: sensitivity => This looks like $P(+ \mid D)$. The question asks for $P(D \mid +)$.
      specificity: after_tests(prevalence, sensitivity, specificity)
        => This looks as if the specificity was used for $P(+ \mid \neg D)$. The false-alarm rate is 1 minus the specificity.
      complement_of_the_condition: 1 - missed => This looks like $1 - P(D \mid -)$. Posteriors after different results need not sum to 1.

solution: |
  The test misses a case with probability $1 - {{ sensitivity }} = {{ miss }}$. A negative result is
  a missed case or a true negative, so
  $P(-) = {{ miss }} \times {{ prevalence }} + {{ specificity }} \times {{ 1 - prevalence }} = {{ negative }}$.

  $$P(D \mid -) = \frac{ {{ miss }} \times {{ prevalence }} }{ {{ negative }} } {{ equals(missed) }}$$

  A negative result lowers the probability from {{ prevalence }}, but not to 0. In counts:

  {{ frequency_tree(10000, prevalence, sensitivity, false_alarm, who=story.many, causes=story.causes, marked=1) }}

  All other results are positive, so $P(+) = 1 - {{ negative }} = {{ 1 - negative }}$ and

  $$P(D \mid +) = \frac{ {{ sensitivity }} \times {{ prevalence }} }{ {{ 1 - negative }} } {{ equals(found) }}$$

explore: medical-test(results="-")
