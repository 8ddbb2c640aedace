title: Updating a Beta prior
topic: updating
difficulty: easy
order: 70

stories:
  - {chance: a bent coin lands heads, trials: flips, did: land heads, next: flip lands heads}
  - {chance: a drawing pin lands point up, trials: throws, did: land point up, next: throw lands point up}
  - {chance: a seed from an old packet sprouts, trials: seeds, did: sprout, next: seed sprouts}
  - {chance: a robot's grasp succeeds, trials: grasps, did: succeed, next: grasp succeeds}

params:
  a: between(1, 6)
  b: between(1, 6)
  heads: between(2, 14)
  tails: between(2, 14)
  trials: heads + tails

require:
  - a + tails not in [heads, a + heads - 1] # or two mistakes would look alike

statement: |
  Let $\theta$ be the unknown probability that {{ story.chance }}. Your prior for $\theta$ is
  $\text{Beta}({{ a }}, {{ b }})$, where $\text{Beta}(\alpha, \beta)$ has a density proportional to
  $\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$.

  {{ beta_plot(dict(prior=(a, b))) }}

  You observe {{ trials }} {{ story.trials }}, of which {{ heads }} {{ story.did }}. Given $\theta$,
  the results are independent.

parts:
  alpha:
    ask: The posterior is $\text{Beta}(\alpha, \beta)$. What is $\alpha$?
    kind: count
    answer: beta_update(a, b, heads, tails).alpha
    hints:
      - Each success multiplies the density by $\theta$, and each failure by $1 - \theta$.
    mistakes:
      prior_ignored:
        answer: heads
        say: This looks like the count alone. Add it to the prior's parameter.
      exponent_for_parameter:
        when: a > 1
        answer: a + heads - 1
        say: This looks like the exponent of $\theta$, which is $\alpha - 1$.
      counts_swapped:
        answer: a + tails
        say: This looks as if the failures were added. $\alpha$ counts the successes.

  beta:
    ask: What is $\beta$?
    kind: count
    answer: beta_update(a, b, heads, tails).beta
    hints:
      - How many of the {{ story.trials }} were failures?
    mistakes:
      prior_ignored:
        answer: tails
        say: This looks like the count alone. Add it to the prior's parameter.
      trials_for_failures:
        answer: b + trials
        say: This looks as if all the {{ story.trials }} were added. $\beta$ counts the failures.

  next:
    ask: What is the probability that the next {{ story.next }}?
    kind: probability
    answer: next_heads(alpha, beta)
    hints:
      - Average $\theta$ over the posterior.
      - The mean of $\text{Beta}(\alpha, \beta)$ is $\alpha / (\alpha + \beta)$.
    mistakes:
      prior_ignored:
        answer: heads / trials
        say: This looks like the share of successes in the data. The prior counts too.
      data_ignored:
        answer: beta_mean(a, b)
        say: This looks like the prior's mean. The data should move it.
      mode_for_mean:
        when: a + b > 2
        answer: beta_mode(alpha, beta)
        say: This looks like the posterior's peak. A prediction averages over the whole posterior.

  mode:
    ask: What is the posterior's mode, the value of $\theta$ at which its density is greatest?
    kind: probability
    answer: beta_mode(alpha, beta)
    hints:
      - The density $\theta^h (1 - \theta)^t$ peaks at $h / (h + t)$. What are the exponents here?
    mistakes:
      mean_for_mode:
        answer: beta_mean(alpha, beta)
        say: This looks like the posterior's mean. A lopsided density peaks elsewhere.
      one_subtracted_below:
        answer: (alpha - 1) / (alpha + beta - 1)
        say: This looks as if 1 was subtracted in the denominator. Both parameters lose 1.

solution: |
  Successes add to the first parameter, and failures to the second. There were
  ${{ trials }} - {{ heads }} = {{ tails }}$ failures, so $\alpha = {{ a }} + {{ heads }} = {{ alpha }}$
  and $\beta = {{ b }} + {{ tails }} = {{ beta }}$.

  {{ beta_plot(dict(posterior=(alpha, beta), prior=(a, b))) }}

  The probability that the next {{ story.next }} is the posterior's mean:

  $$\frac{\alpha}{\alpha + \beta} = \frac{ {{ alpha }} }{ {{ alpha + beta }} } {{ equals(next) }}$$

  The mode is where the solid curve peaks:

  $$\frac{\alpha - 1}{\alpha + \beta - 2} = \frac{ {{ alpha - 1 }} }{ {{ alpha + beta - 2 }} }
  {{ equals(mode) }}$$

explore:
  page: coin-flips
  kind: >
    "beta"
  flips: f"{heads}H {tails}T"
  alpha: a
  beta: b
