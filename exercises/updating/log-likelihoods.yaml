format: 1
title: Thousands of observations
difficulty: hard
order: 60

stories:
  - {setting: A machine sends random bits, trials: bits, success: is a one, successes: ones}
  - {setting: A weighted coin is flipped by a robot, trials: flips, success: is heads, successes: heads}
  - {setting: A detector is hit by photons, trials: photons, success: is absorbed, successes: absorbed}

params:
  rate_a: between(0.3, 0.65, 0.05)
  rate_b: rate_a + pick([0.02, 0.03, 0.04])
  prior: pick([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
  trials: between(2000, 5000, 200)
  heads: trials * (rate_a + rate_b) / 2 + pick([-1, 1]) * between(3, 12)
  tails: trials - heads
  logs: >
    [heads * log(rate) + tails * log(1 - rate) for rate in [rate_a, rate_b]]

statement: |
  {{ story.setting }}. Independently of the others, each of the {{ story.trials }}
  {{ story.success }} with the same probability. That probability is either {{ rate_a }}
  (hypothesis $A$) or {{ rate_b }} (hypothesis $B$), and your prior is $P(A) = {{ prior }}$.

  You record a sequence $s$ of {{ trials }} {{ story.trials }}, of which {{ heads }} are
  {{ story.successes }}. The probability of exactly this sequence is so small that a calculator
  rounds it to 0, so work with natural logarithms. Multiplying a logarithm by a count multiplies its
  rounding error too. So keep at least six decimal places in each logarithm until you have
  multiplied and added, and give the totals to at least two decimal places.

parts:
  log_a:
    ask: What is $\ln P(s \mid A)$?
    kind: number
    tolerance: {relative: 0, absolute: 0.01} # the posterior turns on a small difference
    answer: logs[0]
    hints:
      - The likelihood is a product with one factor per observation, so its logarithm is a sum.
      - With $h$ factors of $\theta$ and $t$ of $1 - \theta$, it is $h \ln \theta + t \ln(1 - \theta)$.
    mistakes:
      logarithm_to_base_ten: logs[0] / log(10) => This looks like a logarithm to base 10. Use the natural one.
      failures_left_out: heads * log(rate_a)
        => This looks like the term for the {{ heads }} {{ story.successes }} only. Add $\ln(1 - \theta)$ for each of the other
        {{ story.trials }}, where $\theta$ is that hypothesis's probability.
      sign_lost: -logs[0] => This looks as if a sign was lost. A number below 1 has a negative logarithm.

  log_b:
    ask: What is $\ln P(s \mid B)$?
    kind: number
    tolerance: {relative: 0, absolute: 0.01}
    answer: logs[1]
    mistakes:
      logarithm_to_base_ten: logs[1] / log(10) => This looks like a logarithm to base 10. Use the natural one.
      failures_left_out: heads * log(rate_b)
        => This looks like the term for the {{ heads }} {{ story.successes }} only. Add $\ln(1 - \theta)$ for each of the other
        {{ story.trials }}, where $\theta$ is that hypothesis's probability.

  posterior:
    ask: What is $P(A \mid s)$?
    kind: probability
    tolerance: 2% # what two decimal places in each total allow
    answer: from_odds(odds(prior) * exp(log_a - log_b))
    hints:
      - Only the ratio of the two likelihoods matters. Subtract the logarithms before you undo them.
      - Multiply the prior odds of $A$ by that ratio. Odds of $r$ are a probability of $r / (1 + r)$.
    mistakes:
      base_rate_ignored: from_odds(exp(log_a - log_b))
        => This looks as if the two hypotheses were taken to be equally probable at the start.
      logarithms_as_likelihoods: update([prior, 1 - prior], [-log_a, -log_b])[0]
        => This looks like the prior, or like Bayes' theorem with the logarithms in place of the likelihoods. Take the exponential of their
        difference.
      ratio_inverted: from_odds(odds(prior) * exp(log_b - log_a)) => This looks as if the logarithms were subtracted the wrong way round.
      odds: odds(prior) * exp(log_a - log_b) => This looks like the posterior odds. Turn them into a probability.

solution: |
  Of the {{ story.trials }}, {{ heads }} are {{ story.successes }} and {{ tails }} are not. The
  logarithm turns the product of their probabilities into a sum:

  - $\ln P(s \mid A) = {{ heads }} \ln({{ rate_a }}) + {{ tails }} \ln({{ 1 - rate_a }}) \approx {{ round(log_a, 3) }}$
  - $\ln P(s \mid B) = {{ heads }} \ln({{ rate_b }}) + {{ tails }} \ln({{ 1 - rate_b }}) \approx {{ round(log_b, 3) }}$

  Each likelihood is near $10^{{ round(log_a / log(10)) }}$, but their ratio is an ordinary number.
  The first logarithm minus the second is about ${{ round(log_a - log_b, 3) }}$, so
  the posterior odds of $A$ are

  $$r = \frac{ {{ prior }} }{ {{ 1 - prior }} } \times e^{{ round(log_a - log_b, 3) }}
  {{ equals(odds(posterior), 3) }}$$

  $$P(A \mid s) = \frac{r}{1 + r} {{ equals(posterior, 3) }}$$
