format: 1
title: The mean of a Beta posterior
order: 90

stories:
  - {chance: a coin lands heads}
  - {chance: a seed sprouts}
  - {chance: a visitor clicks on a link}

params:
  a: between(2, 9)
  b: between(2, 9)
  trials: between(12, 30)
  wins: between(3, 9)

require:
  - a != b
  - trials != 2 * wins

statement: |
  Let $\theta$ be the unknown probability that {{ story.chance }}. You watch $n$ independent trials,
  and $k$ of them are successes. The mean of $\text{Beta}(a, b)$ is $a / (a + b)$.

parts:
  mean:
    ask: >
      The prior is $\text{Beta}(\alpha, \beta)$, and you see $k = {{ wins }}$ successes in $n = {{ trials }}$
      trials. Write the posterior mean of $\theta$ in terms of $\alpha$ and $\beta$.
    kind: formula
    symbols: {alpha: positive, beta: positive}
    answer: (α + {{ wins }}) / (α + β + {{ trials }})
    hints: The posterior is a Beta too. The successes add to one parameter, and the failures to the other.
    mistakes:
      prior_left_out: >
        {{ wins }} / {{ trials }} => This looks like the share of successes alone. The prior counts too.
      trials_for_failures: (α + {{ wins }}) / (α + β + {{ trials + wins }})
        => This looks as if all $n$ trials were added to $\beta$. Only the failures are.
      mode_for_mean: (α + {{ wins - 1 }}) / (α + β + {{ trials - 2 }})
        => This looks like the mode, where the density peaks. The question asks for the mean.
      odds: (α + {{ wins }}) / (β + {{ trials - wins }}) => This looks like one parameter divided by the other. Divide by their sum.

  weight:
    ask: >
      Now $n$ and $k$ may be anything, and the prior is $\text{Beta}({{ a }}, {{ b }})$, whose mean is $m = {{ fraction(a / (a + b)) }}$.
      The posterior mean can be written as $w\,m + (1 - w)\,\frac{k}{n}$. Write the weight $w$ in
      terms of $n$.
    kind: formula
    symbols: {n: count}
    answer: >
      {{ a + b }} / ({{ a + b }} + n)
    hints:
      - Split the posterior mean into two fractions, one with $k$ and one without.
      - The one without $k$ is $w\,m$.
    mistakes:
      weights_swapped: n / ({{ a + b }} + n) => This looks like $1 - w$, the weight of the data. The prior's weight falls as $n$ grows.
      weight_not_separated_from_the_mean: >
        {{ a }} / ({{ a + b }} + n) => This looks like $w\,m$. It still has to be divided by the prior mean.

solution: |
  The $k$ successes add to $\alpha$, and the $n - k$ failures to $\beta$. The posterior is
  $\text{Beta}(\alpha + k, \beta + n - k)$, and its mean is

  $$\frac{\alpha + k}{\alpha + \beta + n} = \frac{\alpha + {{ wins }} }{\alpha + \beta + {{ trials }} }$$

  For the prior $\text{Beta}({{ a }}, {{ b }})$, split this into two fractions:

  $$\frac{ {{ a }} + k }{ {{ a + b }} + n }
  = \frac{ {{ a + b }} }{ {{ a + b }} + n } \cdot \frac{ {{ a }} }{ {{ a + b }} } + \frac{n}{ {{ a + b }} + n } \cdot \frac{k}{n}$$

  So $w = {{ a + b }} / ({{ a + b }} + n)$. The prior counts as {{ a + b }} earlier trials. It weighs as
  much as the data when $n = {{ a + b }}$, and less and less after that.
