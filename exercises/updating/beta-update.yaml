format: 1
title: Updating a Beta prior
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
    hints: Each success multiplies the density by $\theta$, and each failure by $1 - \theta$.
    mistakes:
      prior_left_out: heads => This looks like the count alone. Add it to the prior's parameter.
      exponent_for_parameter: a + heads - 1 when a > 1 => This looks like the exponent of $\theta$, which is $\alpha - 1$.
      counts_swapped: a + tails => This looks as if the failures were added. $\alpha$ counts the successes.

  beta:
    ask: What is $\beta$?
    kind: count
    answer: beta_update(a, b, heads, tails).beta
    hints: How many of the {{ story.trials }} were failures?
    mistakes:
      prior_left_out: tails => This looks like the count alone. Add it to the prior's parameter.
      trials_for_failures: b + trials => This looks as if all the {{ story.trials }} were added. $\beta$ counts the failures.

  next:
    ask: What is the probability that the next {{ story.next }}?
    kind: probability
    answer: next_heads(alpha, beta)
    hints:
      - Average $\theta$ over the posterior.
      - The mean of $\text{Beta}(\alpha, \beta)$ is $\alpha / (\alpha + \beta)$.
    mistakes:
      prior_left_out: heads / trials => This looks like the share of successes in the data. The prior counts too.
      evidence_ignored: beta_mean(a, b) => This looks like the prior's mean. The data should move it.
      mode_for_mean: beta_mode(alpha, beta) when a + b > 2
        => This looks like the posterior's mode. A prediction averages over every possible $\theta$, so use the posterior's mean.

  mode:
    ask: What is the posterior's mode, the value of $\theta$ at which its density is greatest?
    kind: probability
    answer: beta_mode(alpha, beta)
    hints: The density $\theta^h (1 - \theta)^t$ peaks at $h / (h + t)$. What are the exponents here?
    mistakes:
      mean_for_mode: beta_mean(alpha, beta)
        => This looks like the posterior's mean. The mode is where the density is highest, which differs from the mean unless the density is
        symmetric.
      wrong_denominator_for_the_mode: (alpha - 1) / (alpha + beta - 1)
        => This looks as if only 1 was subtracted in the denominator. The denominator is the sum of the two exponents, each of which is its
        parameter minus 1.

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

explore: coin-flips(kind="beta", flips=f"{heads}H {tails}T", alpha=a, beta=b)
