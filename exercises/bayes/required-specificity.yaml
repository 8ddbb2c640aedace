title: How good must a test be?
topic: bayes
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
    hints:
      - Divide $P(D)$ by $P(\neg D)$. A fraction will do.
    mistakes:
      probability_for_odds:
        answer: prevalence
        say: This looks like the probability of $D$. Divide it by the probability of $\neg D$.
      odds_against:
        answer: 1 / odds(prevalence)
        say: This looks like the odds against $D$.

  ratio:
    ask: What likelihood ratio meets the aim exactly?
    kind: number
    answer: odds(target) / prior_odds
    hints:
      - Turn the aim into odds.
      - By what must the prior odds be multiplied to reach them?
    mistakes:
      probability_for_odds:
        answer: any_of([target / prevalence, target / prior_odds])
        say: This looks as if the aim was left as a probability. The rule multiplies odds.
      prior_ignored:
        answer: odds(target)
        say: This looks like the posterior odds. They are the ratio times the prior odds.

  false_alarm:
    ask: What false-alarm rate, $P(+ \mid \neg D)$, gives that ratio?
    kind: probability
    answer: sensitivity / ratio
    hints:
      - The ratio's numerator is known. Solve for its denominator.
    mistakes:
      inverse:
        answer: 1 - target
        say: This looks like $P(\neg D \mid +)$. The false-alarm rate is $P(+ \mid \neg D)$.
      sensitivity_left_out:
        answer: 1 / ratio
        say: This looks as if the test was taken to find every case.

  specificity:
    ask: What specificity must the test have, at the least?
    kind: probability
    tolerance: {relative: 1%, digits: 3} # at two digits, most of these are 0.98 or 0.99
    answer: complement(false_alarm)
    hints:
      - The specificity is $P(- \mid \neg D)$.
    mistakes:
      false_alarm_rate:
        answer: false_alarm
        say: This looks like the false-alarm rate. The specificity counts the right results.
      target:
        answer: target
        say: This looks like the aim, $P(D \mid +)$. The specificity is conditioned on $\neg D$.

solution: |
  The prior odds are ${{ prevalence }} \div {{ 1 - prevalence }} = {{ fraction(prior_odds) }}$, and
  the aim is odds of ${{ target }} \div {{ 1 - target }} = {{ fraction(odds(target)) }}$. So the
  likelihood ratio must be

  $${{ fraction(odds(target)) }} \div {{ fraction(prior_odds) }} {{ working(ratio) }}$$

  The ratio is the sensitivity over the false-alarm rate, so

  $$P(+ \mid \neg D) = {{ sensitivity }} \div {{ ratio }} {{ equals(false_alarm) }}$$

  The specificity is the complement, $P(- \mid \neg D) {{ equals(specificity) }}$. Any higher value
  beats the aim. The rarer $D$ is, the fewer false alarms a test can afford.

explore:
  page: medical-test
  prevalence: prevalence
  sensitivity: sensitivity
  false_alarm: false_alarm
