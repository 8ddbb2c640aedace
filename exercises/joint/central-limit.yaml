title: Totals and the central limit
topic: joint
difficulty: hard
order: 150

stories:
  - {setting: An aircraft is loaded with, things: bags, one: a bag, measure: mass, unit: kilograms}
  - {setting: A workshop has to do, things: repairs, one: a repair, measure: duration, unit: minutes}
  - {setting: A server has to store, things: files, one: a file, measure: size, unit: megabytes}
  - {setting: A fuel pump makes, things: sales, one: a sale, measure: volume, unit: litres}

params:
  n: pick([36, 49, 64, 81, 100, 144, 225])
  each_mean: between(14, 28)
  each_sd: between(3, 7)
  each_variance: each_sd ** 2
  total: central_limit_sum(each_mean, each_variance, n)
  sd: standard_deviation(total.variance)
  limit: total.mean + sd * between(0.4, 2.4, 0.2) * pick([-1, 1])

statement: |
  {{ story.setting }} {{ n }} {{ story.things }}. The {{ story.measure }} of {{ story.one }}, in
  {{ story.unit }}, has mean {{ each_mean }} and **variance** {{ each_variance }}. It is not
  Gaussian, but the {{ n }} values are independent and all have the same distribution.

  Let $T$ be their total. Use a calculator, or a four-place table of $\Phi$, the standard Gaussian
  CDF.

parts:
  mean:
    ask: What is the mean of $T$?
    kind: number
    answer: total.mean
    tolerance: exact
    hints:
      - The mean of a sum is the sum of the means.
    mistakes:
      mean_of_one:
        answer: each_mean
        say: This looks like the mean of one value, or of the average. $T$ is the total.

  variance:
    ask: What is the variance of $T$?
    kind: number
    answer: total.variance
    hints:
      - The variances of independent variables add.
    mistakes:
      one_value_multiplied:
        answer: n ** 2 * each_variance
        say: >
          This looks like the variance of {{ n }} times a single value. Independent values partly
          cancel each other's errors.
      standard_deviations_added:
        answer: n * each_sd
        say: This looks as if the standard deviations were added. It is the variances that add.
      standard_deviation:
        answer: sd
        say: This looks like the standard deviation of $T$, not its variance.

  above:
    ask: By the central limit theorem, what is $P(T > {{ limit }})$, approximately?
    kind: probability
    answer: gaussian_tail(limit, mean, variance)
    tolerance: {absolute: 0.0001}
    hints:
      - A total of many independent values is close to Gaussian, whatever the shape of each.
      - Find the $z$-score of {{ limit }} from the mean and the standard deviation of $T$.
    mistakes:
      wrong_side:
        answer: gaussian_cdf(limit, mean, variance)
        say: This looks like the area to the left of {{ limit }}.
      divided_by_the_variance:
        answer: gaussian_tail((limit - mean) / variance)
        say: This looks as if the $z$-score was divided by the variance, not by its square root.

  average:
    ask: What is the variance of the average, $T / {{ n }}$?
    kind: number
    answer: independent_sum([(mean, variance)], weights=[1 / n]).variance
    hints:
      - Dividing a variable by a number divides its standard deviation by that number.
    mistakes:
      divisor_not_squared:
        answer: variance / n
        say: This looks as if the variance was divided by {{ n }} just once. A variance is a square.
      standard_deviation:
        answer: each_sd / sqrt(n)
        say: This looks like the standard deviation of the average, not its variance.

solution: |
  Means add, and so do the variances of independent values:

  $$\mu = {{ n }} \times {{ each_mean }} = {{ mean }}$$

  $$\sigma^2 = {{ n }} \times {{ each_variance }} = {{ variance }}$$

  By the central limit theorem, $T$ is close to the Gaussian with this mean and variance.

  {{ gaussian_plot(mean, variance, shade=[limit, None], x_label="total") }}

  With $\sigma = {{ sd }}$, the $z$-score is
  $({{ limit }} - {{ mean }}) / {{ sd }} = {{ z_score(limit, mean, variance) }}$, so the shaded area is

  $$1 - \Phi({{ z_score(limit, mean, variance) }}) \approx {{ decimals(above, 4) }}$$

  Dividing by {{ n }} divides the variance by ${{ n }}^2$. So the average varies far less than one
  value does:

  $$\frac{ {{ variance }} }{ {{ n }}^2 } = \frac{ {{ each_variance }} }{ {{ n }} } {{ equals(average) }}$$

explore:
  page: distributions
  mean: mean
  variance: variance
  low: limit
  high: list(())
