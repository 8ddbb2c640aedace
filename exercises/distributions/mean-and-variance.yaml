format: 1
title: The mean and variance of a mass function
difficulty: easy
order: 40

stories:
  - {counts: parcels that a courier fails to deliver in a day, cost: The day's cost in euros}
  - {counts: faults in a roll of cloth, cost: The time in minutes to check and mend the roll}
  - {counts: people who join a guided tour, cost: The guide's pay in euros}

params:
  values: sorted(sample(range(7), 4))
  masses: random_distribution(values, step=0.1)
  scale: between(3, 9)
  shift: between(10, 40, 5)

statement: |
  $X$ is the number of {{ story.counts }}. It has this mass function.

  {{ table(["$x$", *values], [["$P(x)$", *masses.values()]]) }}

parts:
  mean:
    ask: What is the mean, or expected value, $E[X]$?
    kind: number
    answer: discrete_mean(masses)
    hints: Multiply each value by its probability, and add.
    mistakes:
      weights_ignored: sum(values) / 4 => This looks like the plain average of the four values. Weight each by its probability.
      mode_for_mean: argmax(masses)
        => This looks like the most probable value. The mean takes in all the values, and need not be one of them.

  square:
    ask: What is $E[X^2]$?
    kind: number
    answer: sum([x ** 2 * p for x, p in masses.items()])
    hints: Square each value, but not its probability. Then weight and add as before.
    mistakes:
      square_of_the_mean_for_mean_square: mean ** 2 => This looks like $(E[X])^2$. Square each value first, and then take the mean.
      weights_squared: sum([(x * p) ** 2 for x, p in masses.items()])
        => This looks as if the probabilities were squared too. Only the values are.

  variance:
    ask: What is the variance of $X$?
    kind: number
    answer: square - mean ** 2
    hints: The variance is the mean squared distance from the mean, which equals $E[X^2] - (E[X])^2$.
    mistakes:
      mean_not_squared: square - mean => This looks like $E[X^2] - E[X]$. Square the mean before you subtract it.
      standard_deviation_for_variance: sqrt(discrete_variance(masses))
        => This looks like the standard deviation. Square it to get the variance.

  scaled:
    ask: >
      {{ story.cost }} is $Y = {{ scale }} X + {{ shift }}$. What is the variance of $Y$?
    kind: number
    answer: scale ** 2 * variance
    hints: What happens to each distance from the mean when you add a constant? And when you multiply by one?
    mistakes:
      scale_not_squared: scale * variance
        => This looks like {{ scale }} times the variance. Each distance from the mean grows {{ scale }} times, and the variance averages
        their squares.
      shift_counted: any_of([scale ** 2 * variance + shift, scale * variance + shift])
        => This looks as if {{ shift }} was added to the variance. Adding a constant moves every value alike, so the spread stays the same.

solution: |
  Weight each value, and then each squared value, by its probability:

  - $E[X]$ = {{ join([f"{x} × {p}" for x, p in masses.items()], " + ") }} = {{ mean }}
  - $E[X^2]$ = {{ join([f"{x ** 2} × {p}" for x, p in masses.items()], " + ") }} = {{ square }}

  The variance is $E[X^2] - (E[X])^2 = {{ square }} - {{ mean }}^2 = {{ variance }}$.

  Adding {{ shift }} changes no distance from the mean. Multiplying by {{ scale }} multiplies each
  squared distance by ${{ scale }}^2$, so $Y$ has the variance ${{ scale ** 2 }} \times {{ variance }} = {{ scaled }}$.
