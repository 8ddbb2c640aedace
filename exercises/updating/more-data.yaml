format: 1
title: More data, a tighter posterior
order: 100

stories:
  - {chance: a bent coin lands heads, trials: flips, successes: heads}
  - {chance: a visitor clicks on a banner, trials: visits, successes: clicks}
  - {chance: a treatment cures a patient, trials: patients, successes: cures}
  - {chance: a tagged salmon returns to its river, trials: salmon, successes: returns}

params:
  a: between(1, 4)
  b: between(1, 4)
  heads: between(2, 9)
  tails: between(2, 9)
  trials: heads + tails
  times: pick([4, 5, 10, 20])
  small: beta_update(a, b, heads, tails)
  large: beta_update(a, b, times * heads, times * tails)

statement: |
  Two teams study $\theta$, the unknown probability that {{ story.chance }}. Both start from the
  prior $\text{Beta}({{ a }}, {{ b }})$, whose first parameter goes with {{ story.successes }}. Each
  uses only its own observations, which are independent given $\theta$.

  {{ table(["Study", capitalized(story.trials), capitalized(story.successes)], [["small", trials, heads], ["large", times * trials, times * heads]]) }}

  The variance of $\text{Beta}(\alpha, \beta)$ is

  $$\frac{\alpha \beta}{(\alpha + \beta)^2 (\alpha + \beta + 1)}$$

parts:
  mean:
    ask: What is the posterior mean of $\theta$ after the small study?
    kind: probability
    answer: beta_mean(*small)
    hints:
      - Add the successes to $\alpha$ and the failures to $\beta$.
      - The mean is $\alpha / (\alpha + \beta)$.
    mistakes:
      prior_left_out: heads / trials => This looks like the share of successes in the data. The prior counts too.
      trials_for_failures: beta_mean(a + heads, b + trials)
        => This looks as if all the observations were added to $\beta$. It counts the failures.

  variance:
    ask: What is the posterior variance of $\theta$ after the small study?
    kind: number
    answer: beta_variance(*small)
    hints: Put the posterior's parameters, not the counts, into the formula.
    mistakes:
      prior_left_out: beta_variance(heads, tails) => This looks as if the counts alone were taken as $\alpha$ and $\beta$.
      evidence_ignored: beta_variance(a, b) => This looks like the prior's variance. Add the counts to the prior's parameters first.
      standard_deviation_for_variance: standard_deviation(beta_variance(*small))
        => This looks like the standard deviation. Square it to get the variance.

  tighter:
    ask: What is the posterior variance of $\theta$ after the large study?
    kind: number
    answer: beta_variance(*large)
    hints: Start again from the prior, with the large study's counts.
    mistakes:
      amount_of_data_ignored: variance
        => This looks like the small study's variance. The large study has the same share of successes, but more data make the posterior
        narrower.
      variance_scaled: variance / times
        => This looks like the small study's variance divided by {{ times }}. That is only roughly right, because the prior's part of
        $\alpha$ and $\beta$ does not grow. Use the formula again.

  narrowing:
    ask: What is the posterior *standard deviation* after the small study, divided by that after the large one?
    kind: number
    answer: standard_deviation(variance) / standard_deviation(tighter)
    hints: A standard deviation is the square root of a variance.
    mistakes:
      variances_compared: variance / tighter => This looks like the ratio of the variances. Take its square root.
      ratio_inverted: sqrt(tighter / variance) => This looks like the ratio upside down. Put the small study's standard deviation on top.
      width_taken_to_shrink_with_the_data: times
        => This looks like the ratio of the studies' sizes. A standard deviation shrinks more slowly than the data grow, so work it out from
        the two variances.

solution: |
  The small study gives $\text{Beta}({{ small.alpha }}, {{ small.beta }})$, whose mean is
  $\frac{ {{ small.alpha }} }{ {{ sum(small) }} } {{ equals(mean) }}$ and whose variance is

  $$\frac{ {{ small.alpha }} \times {{ small.beta }} }{ {{ sum(small) }}^2 \times {{ sum(small) + 1 }} }
  {{ equals(variance) }}$$

  The large one gives $\text{Beta}({{ large.alpha }}, {{ large.beta }})$, whose variance is

  $$\frac{ {{ large.alpha }} \times {{ large.beta }} }{ {{ sum(large) }}^2 \times {{ sum(large) + 1 }} }
  {{ equals(tighter) }}$$

  {{ beta_plot(dict(large=large, small=small, prior=(a, b))) }}

  The standard deviations are in the ratio

  $$\sqrt{ {{ rounded(variance) }} \div {{ rounded(tighter) }} } {{ equals(narrowing, 3) }}$$

  So {{ times }} times the data makes the posterior only about {{ rounded(narrowing, 2) }} times as
  narrow. Once the data outweigh the prior, halving the width takes four times as much.

explore: coin-flips(kind="beta", flips=f"{times * heads}H {times * tails}T", alpha=a, beta=b)
