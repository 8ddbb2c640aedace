format: 1
title: The difference of two Gaussians
order: 140

stories:
  - {x: the load that a rope can bear, y: the load that is put on it, unit: kilograms, trouble: the load is more than the rope can bear}
  - {x: the water that a spring supplies in a day, y: the water that a farm needs that day, unit: litres,
     trouble: the farm needs more than the spring supplies}
  - {x: the time for which a drone's battery lasts, y: the time that its errand takes, unit: seconds,
     trouble: the errand takes longer than the battery lasts}

params:
  # Pythagorean pairs, so that the difference has a whole standard deviation.
  spreads: shuffle(pick([(6, 8), (5, 12), (9, 12), (8, 15), (12, 16), (15, 20), (18, 24), (21, 28)]))
  var_x: spreads[0] ** 2
  var_y: spreads[1] ** 2
  sd: sqrt(var_x + var_y)
  mean_y: between(200, 400, 10)
  mean_x: mean_y + sd * between(0.4, 2.6, 0.2)
  difference: independent_sum([(mean_x, var_x), (mean_y, var_y)], weights=[1, -1])

statement: |
  $X$ is {{ story.x }} and $Y$ is {{ story.y }}, both in {{ story.unit }}. They are independent and
  Gaussian.

  {{ table(["", "Mean", "Variance"], [["$X$", mean_x, var_x], ["$Y$", mean_y, var_y]]) }}

  The margin to spare is $D = X - Y$. Use a calculator, or a four-place table of $\Phi$, the
  standard Gaussian CDF.

parts:
  mean:
    ask: What is the mean of $D$?
    kind: number
    unit: "{{ story.unit }}"
    answer: difference.mean
    hints: The mean of a difference is the difference of the means.
    mistakes:
      subtracted_the_wrong_way_round: mean_y - mean_x => This looks like the mean of $Y - X$. Subtract the other way round.
      means_added: mean_x + mean_y => This looks like the mean of $X + Y$. For a difference, subtract the means.

  variance:
    ask: What is the variance of $D$?
    kind: number
    unit: square {{ story.unit }}
    answer: difference.variance
    hints:
      - $D$ is the sum of $X$ and $-Y$. Does changing the sign of $Y$ change how spread out it is?
      - The variances of independent variables add.
    mistakes:
      variances_subtracted: any_of([var_x - var_y, var_y - var_x])
        => This looks as if the variances were subtracted. $X - Y$ varies when either of them does, so the variances add, just as for a sum.
      standard_deviations_added: any_of([sum(spreads), sum(spreads) ** 2])
        => This looks as if the standard deviations were added. It is the variances that add.
      standard_deviation_for_variance: sd => This looks like the standard deviation of $D$, not its variance.

  short:
    ask: What is the probability that {{ story.trouble }}?
    kind: probability
    answer: gaussian_cdf(0, mean, variance)
    tolerance: {absolute: 0.0001}
    hints:
      - Write the event in terms of $D$, which is Gaussian too.
      - Find the $z$-score of 0, and the area to its left.
    mistakes:
      wrong_tail: gaussian_tail(0, mean, variance) => This looks like $P(D > 0)$, the probability that there is something to spare.
      variance_for_standard_deviation: gaussian_cdf(-mean / variance)
        => This looks as if the $z$-score was divided by the variance, not by its square root.
      one_variable_fixed: gaussian_cdf(0, mean, min(var_x, var_y))
        => This looks as if the variance of only one of $X$ and $Y$ was used. Use the variance of $D$.

solution: |
  A difference of independent Gaussians is Gaussian. The means subtract, but the variances **add**,
  because $-Y$ is just as spread out as $Y$:

  $$\mu = {{ mean_x }} - {{ mean_y }} = {{ mean }}$$

  $$\sigma^2 = {{ var_x }} + {{ var_y }} = {{ variance }}$$

  {{ gaussian_plot(mean, variance, shade=[None, 0], x_label="d") }}

  The event is $D < 0$. With $\sigma = {{ sd }}$, the $z$-score of 0 is
  $(0 - {{ mean }}) / {{ sd }} = {{ -mean / sd }}$, so

  $$P(D < 0) = \Phi({{ -mean / sd }}) \approx {{ decimals(short, 4) }}$$

explore: distributions(high=0)
