format: 1
title: Posterior after a positive test
difficulty: easy
order: 40

stories:
  - {setting: A clinic screens people for a disease., one: person, many: people, are: have the disease, has: has the disease, test: test,
     causes: [ill, healthy]}
  - {setting: A factory runs every circuit board through an automatic inspection., one: board, many: boards, are: are faulty,
     has: is faulty, test: inspection, causes: [faulty, sound]}
  - {setting: A bank runs a fraud check on every payment to a new account., one: payment, many: payments, are: are fraudulent,
     has: is fraudulent, test: check, causes: [fraudulent, genuine]}
  - {setting: A laboratory uses a quick assay to look for lead in wells., one: well, many: wells, are: contain lead, has: contains lead,
     test: assay, causes: [lead, no lead]}
  - {setting: A nursery uses a leaf test to look for a virus in its seedlings., one: seedling, many: seedlings, are: carry the virus,
     has: carries the virus, test: test, causes: [infected, healthy]}

params:
  # In about half the problems, false alarms outnumber true positives by three to one or more.
  prevalence: between(0.03, 0.06, 0.005) if flip(0.64) else between(0.065, 0.2, 0.005)
  sensitivity: between(0.80, 0.99, 0.01)
  false_alarm: between(0.09, 0.22, 0.01) if prevalence <= 0.06 else between(0.02, 0.15, 0.01)

require: # so that each number can be told from the others in an answer
  - distinct([prevalence, false_alarm, 1 - sensitivity])

statement: |
  {{ story.setting }} Of all these {{ story.many }}, {{ percent(prevalence) }} {{ story.are }}.
  The {{ story.test }} is positive for {{ percent(sensitivity) }} of the {{ story.many }} that
  {{ story.are }} (its sensitivity). It is also positive for {{ percent(false_alarm) }} of the
  other {{ story.many }} (its false-alarm rate).

  One {{ story.one }} is picked at random. Write $D$ for "this {{ story.one }} {{ story.has }}" and
  $+$ for "the {{ story.test }} is positive".

parts:
  positive:
    ask: What is $P(+)$, the probability that the {{ story.test }} is positive?
    kind: probability
    answer: positive_rate(prevalence, sensitivity, false_alarm)
    hints:
      - A positive result comes about in two ways, with $D$ and without it.
      - Add the two ways, $P(+ \mid D)\,P(D) + P(+ \mid \neg D)\,P(\neg D)$.
    mistakes:
      true_positives_only: prevalence * sensitivity
      unweighted_false_alarms: prevalence * sensitivity + false_alarm
        => This looks as if the false-alarm rate was applied to all the {{ story.many }}. It applies only where $D$ is false, so weight it
        by $P(\neg D)$.
      specificity: positive_rate(prevalence, sensitivity, 1 - false_alarm)
        => This looks as if the specificity, $P(- \mid \neg D)$, was used where the false-alarm rate, $P(+ \mid \neg D)$, belongs.
      sensitivity: sensitivity => This looks like $P(+ \mid D)$. The question is about all the {{ story.many }}.

  posterior:
    ask: The {{ story.test }} is positive. What is $P(D \mid +)$, the probability that this {{ story.one }} {{ story.has }}?
    kind: probability
    answer: bayes(prevalence, sensitivity, positive)
    hints:
      - Of all the positive results, what share are true positives?
      - Bayes' theorem says $P(D \mid +) = P(+ \mid D)\,P(D) / P(+)$.
    mistakes:
      inverse: sensitivity => This looks like $P(+ \mid D)$. The question asks for $P(D \mid +)$.
      forgot_to_normalise: prevalence * sensitivity => This looks like $P(D, +)$. It still has to be divided by $P(+)$.
      evidence_ignored: prevalence => This looks like the prior, $P(D)$. A positive result should change it.
      difference: sensitivity - false_alarm
      one_minus_false_alarm: 1 - false_alarm
        => This looks like 1 minus the false-alarm rate, which is $P(- \mid \neg D)$. The question conditions on the result, not on $D$.
      base_rate_ignored: sensitivity / (sensitivity + false_alarm)
        => This looks as if $D$ and $\neg D$ were taken to be equally common. Only {{ percent(prevalence) }} of the {{ story.many }}
        {{ story.are }}.
      evidence: positive => This looks like $P(+)$, which is only the denominator in Bayes' theorem.
      specificity: after_tests(prevalence, sensitivity, 1 - false_alarm)
        => This looks as if the specificity, $P(- \mid \neg D)$, was used where the false-alarm rate, $P(+ \mid \neg D)$, belongs.
      complement: 1 - after_tests(prevalence, sensitivity, false_alarm)
        => This looks like $P(\neg D \mid +)$, the share of positive results that are false alarms.

solution: |
  A positive result is either a true positive or a false alarm, so by total probability

  $$P(+) = {{ sensitivity }} \times {{ prevalence }} + {{ false_alarm }} \times {{ 1 - prevalence }}
  = {{ positive }}$$

  Bayes' theorem gives the share of positive results that are true:

  $$P(D \mid +) = \frac{P(+ \mid D)\,P(D)}{P(+)}
  = \frac{ {{ sensitivity * prevalence }} }{ {{ positive }} } {{ equals(posterior) }}$$

  The same in counts, for 100,000 {{ story.many }}:

  {{ frequency_tree(100000, prevalence, sensitivity, false_alarm, who=story.many, causes=story.causes) }}

  Of {{ 100000 * positive }} positive results, {{ 100000 * prevalence * sensitivity }} are true.
  {{ f"So most positive results are false alarms: the test errs on {percent(false_alarm)} of the other {story.many}, but there are far more of those." if posterior < 0.5 else "" }}

explore: medical-test
