format: 1
title: Areas under a Gaussian
order: 100

stories:
  - {what: the mass of an egg, unit: grams, least: 55, most: 68, spreads: [2, 3, 4, 5]}
  - {what: the height of a sunflower, unit: centimetres, least: 150, most: 200, spreads: [10, 15, 20]}
  - {what: the length of a salmon, unit: centimetres, least: 70, most: 95, spreads: [4, 5, 6, 8]}
  - {what: the time that a ferry takes, unit: minutes, least: 40, most: 90, spreads: [2, 3, 4, 5]}

params:
  mean: between(number(story.least), number(story.most))
  sd: number(pick(story.spreads))
  variance: sd ** 2
  low: mean - sd * between(0.2, 2.4, 0.1)
  high: mean + sd * between(0.3, 2.6, 0.1)

statement: |
  $X$ is {{ story.what }}, in {{ story.unit }}. It is Gaussian with mean $\mu = {{ mean }}$ and
  **variance** $\sigma^2 = {{ variance }}$.

  The $z$-score of a value is how many standard deviations it is above the mean, and is negative
  below it. Use a calculator, or a four-place table of $\Phi$, the standard Gaussian CDF.

parts:
  z_low:
    ask: What is the $z$-score of {{ low }}?
    kind: number
    answer: z_score(low, mean, variance)
    hints:
      - The standard deviation $\sigma$ is the square root of the variance.
      - $z = (x - \mu) / \sigma$.
    mistakes:
      variance_for_standard_deviation: (low - mean) / variance
        => This looks as if the distance was divided by the variance. Divide by its square root.
      sign_lost: (mean - low) / sd => This looks like $(\mu - x) / \sigma$. A value below the mean has a negative score.

  z_high:
    ask: What is the $z$-score of {{ high }}?
    kind: number
    answer: z_score(high, mean, variance)
    mistakes:
      variance_for_standard_deviation: (high - mean) / variance
        => This looks as if the distance was divided by the variance. Divide by its square root.

  above:
    ask: What is $P(X > {{ high }})$?
    kind: probability
    answer: gaussian_tail(z_high)
    tolerance: {absolute: 0.0001}
    hints: $\Phi(z)$ is the area to the left of $z$, and the whole area is 1.
    mistakes:
      wrong_tail: gaussian_cdf(z_high) => This looks like the area to the left of {{ high }}.
      both_tails_counted: 2 * gaussian_tail(z_high) => This looks like both tails together. Only the upper one is wanted.
      area_measured_from_the_mean: gaussian_cdf(z_high) - 0.5
        => This looks like the area between the mean and {{ high }}, which some tables give.

  within:
    ask: What is $P({{ low }} < X < {{ high }})$?
    kind: probability
    answer: complement(above) - gaussian_cdf(z_low)
    tolerance: {absolute: 0.0001}
    hints:
      - Take the area to the left of {{ low }} away from the area to the left of {{ high }}.
      - If your table has no negative scores, use $\Phi(-z) = 1 - \Phi(z)$.
    mistakes:
      lower_end_ignored: gaussian_cdf(z_high) => This looks like all the area to the left of {{ high }}, the lower tail included.
      sign_lost: abs(gaussian_cdf(z_high) - gaussian_cdf(-z_low))
        => This looks as if both ends were above the mean. The lower end has a negative $z$-score, and $\Phi(-z) = 1 - \Phi(z)$.
      area_outside_the_interval: gaussian_tail(z_high) + gaussian_cdf(z_low)
        => This looks like the two tails, which lie outside the interval.

  height:
    ask: What is the density of $X$ at {{ high }}?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: gaussian_pdf(z_high) / sd
    hints: The density is $e^{-z^2/2} / (\sigma \sqrt{2 \pi})$.
    mistakes:
      not_divided_by_sigma: gaussian_pdf(z_high)
        => This looks like the standard Gaussian's density. Divide it by $\sigma$, since a curve that is $\sigma$ times as wide must be
        $\sigma$ times as low to keep an area of 1.
      variance_for_standard_deviation: gaussian_pdf(z_high) / variance
        => This looks as if the density was divided by the variance $\sigma^2$. Divide by the standard deviation $\sigma$.

solution: |
  The standard deviation is $\sigma = \sqrt{ {{ variance }} } = {{ sd }}$, so the scores are

  $$\frac{ {{ low }} - {{ mean }} }{ {{ sd }} } = {{ z_low }}$$

  $$\frac{ {{ high }} - {{ mean }} }{ {{ sd }} } = {{ z_high }}$$

  The areas to their left are $\Phi({{ z_low }}) \approx {{ decimals(gaussian_cdf(z_low), 4) }}$ and
  $\Phi({{ z_high }}) \approx {{ decimals(gaussian_cdf(z_high), 4) }}$. The upper tail is what
  remains:

  $$1 - \Phi({{ z_high }}) \approx {{ decimals(above, 4) }}$$

  {{ gaussian_plot(mean, variance, shade=[low, high]) }}

  The shaded area is the difference:

  $$\Phi({{ z_high }}) - \Phi({{ z_low }}) \approx {{ decimals(within, 4) }}$$

  The density at {{ high }} is a height, not an area:

  $$\frac{e^{-{{ z_high }}^2 / 2} }{ {{ sd }} \sqrt{2 \pi} } {{ equals(height) }}$$

explore: distributions
