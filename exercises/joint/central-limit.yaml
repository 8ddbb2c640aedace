format: 1
title: Totals and the central limit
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
    unit: "{{ story.unit }}"
    answer: total.mean
    tolerance: exact
    hints: The mean of a sum is the sum of the means.
    mistakes:
      one_value_for_the_total: each_mean => This looks like the mean of one value, or of the average. $T$ is the total.

  variance:
    ask: What is the variance of $T$?
    kind: number
    unit: square {{ story.unit }}
    answer: total.variance
    hints: The variances of independent variables add.
    mistakes:
      one_value_multiplied: n ** 2 * each_variance
        => This looks like the variance of {{ n }} times a single value. Here there are {{ n }} separate values, some high and some low, so
        add their {{ n }} variances instead.
      standard_deviations_added: n * each_sd => This looks as if the standard deviations were added. It is the variances that add.
      standard_deviation_for_variance: sd => This looks like the standard deviation of $T$, not its variance.

  above:
    ask: By the central limit theorem, what is $P(T > {{ limit }})$, approximately?
    kind: probability
    answer: gaussian_tail(limit, mean, variance)
    tolerance: {absolute: 0.0001}
    hints:
      - A total of many independent values is close to Gaussian, whatever the shape of each.
      - Find the $z$-score of {{ limit }} from the mean and the standard deviation of $T$.
    mistakes:
      wrong_tail: gaussian_cdf(limit, mean, variance) => This looks like the area to the left of {{ limit }}.
      variance_for_standard_deviation: gaussian_tail((limit - mean) / variance)
        => This looks as if the $z$-score was divided by the variance, not by its square root.

  average:
    ask: What is the variance of the average, $T / {{ n }}$?
    kind: number
    unit: square {{ story.unit }}
    answer: independent_sum([(mean, variance)], weights=[1 / n]).variance
    hints: Dividing a variable by a number divides its standard deviation by that number.
    mistakes:
      scale_not_squared: variance / n
        => This looks as if the variance was divided by {{ n }} just once. Dividing $T$ by {{ n }} divides every distance from the mean by
        {{ n }}, and a variance averages squared distances. So divide by ${{ n }}^2$.
      standard_deviation_for_variance: each_sd / sqrt(n) => This looks like the standard deviation of the average, not its variance.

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

explore: distributions(low=limit, high="")
