format: 1
title: How good must a test be?
difficulty: hard
order: 100

stories:
  - {maker: A laboratory is designing a test for a disease, many: people, have: have the disease}
  - {maker: A foundry is designing a test for hidden cracks, many: castings, have: are cracked}
  - {maker: A dairy is designing a test for spoilt milk, many: batches, have: are spoilt}

params:
  prevalence: between(0.04, 0.25, 0.01)
  sensitivity: between(0.7, 0.95, 0.05)
  target: pick([0.6, 0.7, 0.75, 0.8, 0.9])

require:
  - odds(target) not in [target / prevalence, target / prior_odds] # or two mistakes would look alike

statement: |
  {{ story.maker }}. Of the {{ story.many }} to be tested, {{ percent(prevalence) }}
  {{ story.have }} ($D$). The sensitivity, $P(+ \mid D)$, will be {{ percent(sensitivity) }}. The aim
  is that a positive result should be right with probability $P(D \mid +) = {{ target }}$.

  The *odds* of an event with probability $p$ are the single number $p / (1 - p)$. In odds, Bayes'
  theorem says that the posterior odds are the prior odds times the *likelihood ratio*,
  $P(+ \mid D) / P(+ \mid \neg D)$.

parts:
  prior_odds:
    ask: What are the prior odds of $D$, as one number?
    kind: number
    answer: odds(prevalence)
    hints: Divide $P(D)$ by $P(\neg D)$. A fraction will do.
    mistakes:
      probability_for_odds: prevalence => This looks like the probability of $D$. Divide it by the probability of $\neg D$.
      ratio_inverted: 1 / odds(prevalence) => This looks like the odds against $D$. Put $P(D)$ on top and $P(\neg D)$ below.

  ratio:
    ask: What likelihood ratio meets the aim exactly?
    kind: number
    answer: odds(target) / prior_odds
    hints:
      - Turn the aim into odds.
      - By what must the prior odds be multiplied to reach them?
    mistakes:
      probability_for_odds: any_of([target / prevalence, target / prior_odds])
        => This looks as if {{ target }} was used as it stands. Turn it into odds first, since the likelihood ratio links odds to odds.
      prior_left_out: odds(target) => This looks like the posterior odds. Divide them by the prior odds to get the likelihood ratio.

  false_alarm:
    ask: What false-alarm rate, $P(+ \mid \neg D)$, gives that ratio?
    kind: probability
    answer: sensitivity / ratio
    hints: The ratio's numerator is known. Solve for its denominator.
    mistakes:
      inverse: 1 - target => This looks like $P(\neg D \mid +)$. The false-alarm rate is $P(+ \mid \neg D)$.
      sensitivity_left_out: 1 / ratio
        => This looks as if the sensitivity was taken to be 1. The likelihood ratio is the sensitivity divided by the false-alarm rate.

  specificity:
    ask: What specificity must the test have, at the least?
    kind: probability
    tolerance: {relative: 1%, digits: 3} # at two digits, most of these are 0.98 or 0.99
    answer: complement(false_alarm)
    hints: The specificity is $P(- \mid \neg D)$.
    mistakes:
      false_alarm_rate_for_specificity: false_alarm
        => This looks like the false-alarm rate. The specificity is the probability of a negative result given $\neg D$.
      posterior_for_specificity: target => This looks like the aim, $P(D \mid +)$. The specificity is conditioned on $\neg D$.

solution: |
  The prior odds are ${{ prevalence }} \div {{ 1 - prevalence }} = {{ fraction(prior_odds) }}$, and
  the aim is odds of ${{ target }} \div {{ 1 - target }} = {{ fraction(odds(target)) }}$. So the
  likelihood ratio must be

  $${{ fraction(odds(target)) }} \div {{ fraction(prior_odds) }} {{ working(ratio) }}$$

  The ratio is the sensitivity over the false-alarm rate, so

  $$P(+ \mid \neg D) = {{ sensitivity }} \div {{ ratio }} {{ equals(false_alarm) }}$$

  The specificity is the complement, $P(- \mid \neg D) {{ equals(specificity) }}$. Any higher value
  beats the aim. The rarer $D$ is, the fewer false alarms a test can afford.

explore: medical-test
