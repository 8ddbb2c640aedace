format: 1
title: From a binomial likelihood to a Beta density
difficulty: hard
order: 80

stories:
  - {chance: a bent coin lands heads, trials: flips, successes: heads}
  - {chance: an archer hits the gold, trials: shots, successes: hits}
  - {chance: a graft on an apple tree takes, trials: attempts, successes: successes}

params:
  a: between(1, 3)
  b: between(1, 3)
  heads: between(2, 4)
  tails: between(1, 4)
  trials: heads + tails
  theta: pick([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
  alpha: beta_update(a, b, heads, tails).alpha
  beta: beta_update(a, b, heads, tails).beta
  sequence: theta ** heads * (1 - theta) ** tails
  shape: theta ** (alpha - 1) * (1 - theta) ** (beta - 1)

require:
  - sorted([heads, tails]) != sorted([a, b]) # or two mistakes would look alike

statement: |
  Let $\theta$ be the unknown probability that {{ story.chance }}. Your prior for $\theta$ is
  $\text{Beta}({{ a }}, {{ b }})$. You count {{ heads }} {{ story.successes }} in {{ trials }}
  {{ story.trials }}. Given $\theta$, the results are independent.

  For whole numbers $\alpha$ and $\beta$, the density of $\text{Beta}(\alpha, \beta)$ is
  $c\,\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$, where

  $$c = \frac{(\alpha + \beta - 1)!}{(\alpha - 1)!\,(\beta - 1)!}$$

parts:
  likelihood:
    ask: >
      If $\theta = {{ theta }}$, what is the probability of exactly {{ heads }} {{ story.successes }}
      in {{ trials }} {{ story.trials }}, in any order?
    kind: probability
    answer: binomial(heads, trials, theta)
    hints: Find the probability of one such sequence, and count the sequences.
    mistakes:
      one_order_only: sequence
        => This looks like the probability of one sequence. Multiply it by the number of orders in which the successes can come.
      failures_left_out: any_of([theta ** heads, comb(trials, heads) * theta ** heads])
        => This looks as if the failures had no factor. Each has probability $1 - \theta$.

  constant:
    ask: What is $c$ for the posterior?
    kind: count
    answer: beta_pdf(theta, alpha, beta) / shape
    hints: First add the successes to the prior's $\alpha$, and the failures to its $\beta$.
    mistakes:
      evidence_ignored: (a + b - 1) * comb(a + b - 2, a - 1) => This looks like $c$ for the prior. Update its parameters first.
      prior_left_out: tails * comb(trials - 1, heads - 1) => This looks as if the counts alone were taken as $\alpha$ and $\beta$.
      binomial_coefficient_for_the_constant: comb(alpha + beta - 2, alpha - 1)
        => This looks as if the numerator of $c$ was $(\alpha + \beta - 2)!$, as in a binomial coefficient. The formula has $(\alpha + \beta
        - 1)!$.

  density:
    ask: What is the posterior density at $\theta = {{ theta }}$?
    kind: number
    answer: constant * shape
    hints: Each exponent is 1 less than its parameter. A density may exceed 1.
    mistakes:
      forgot_to_normalise: shape
        => This looks like $\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$ alone. Multiply it by $c$, which makes the area under the density
        1.
      parameters_for_exponents: constant * shape * theta * (1 - theta)
        => This looks as if the exponents were $\alpha$ and $\beta$. Each is 1 less.
      likelihood_for_density: likelihood => This looks like the probability of the data given $\theta$, not a density over $\theta$.

solution: |
  The successes can be placed in {{ comb(trials, heads) }} ways, all equally probable, so the
  likelihood is

  $${{ comb(trials, heads) }} \times {{ theta }}^{{ heads }} \times {{ 1 - theta }}^{{ tails }}
  {{ equals(likelihood) }}$$

  As a function of $\theta$, it has the same form as the prior. Multiplying the two adds their
  exponents, so the posterior is $\text{Beta}({{ alpha }}, {{ beta }})$, with

  $$c = \frac{ {{ alpha + beta - 1 }}! }{ {{ alpha - 1 }}!\,{{ beta - 1 }}! } = {{ constant }}$$

  Its density at {{ theta }} is

  $${{ constant }} \times {{ theta }}^{{ alpha - 1 }} \times {{ 1 - theta }}^{{ beta - 1 }}
  {{ equals(density) }}$$

  {{ beta_plot(dict(posterior=(alpha, beta), prior=(a, b))) }}

  This is the height of the solid curve, not a probability. Only areas under it are probabilities.

explore: coin-flips(kind="beta", flips=f"{heads}H {tails}T", alpha=a, beta=b, at=theta)
