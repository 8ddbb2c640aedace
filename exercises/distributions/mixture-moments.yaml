format: 1
title: The mean and variance of a mixture
difficulty: hard
order: 120

stories:
  - {what: the time that a page takes to load, unit: milliseconds, kind: Page, kinds: [cached, fresh]}
  - {what: the length of a call to a help desk, unit: minutes, kind: Call, kinds: [query, complaint]}
  - {what: the mass of a bird at a feeder, unit: grams, kind: Species, kinds: [wren, finch]}

params:
  weight: pick([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
  weights: >
    [weight, 1 - weight]
  lower: between(9, 14)
  means: >
    [lower, lower + between(5, 12)]
  variances: >
    [between(1, 4), between(5, 12)]
  mixture: zip(weights, means, variances)

statement: |
  $X$ is {{ story.what }}, in {{ story.unit }}. Its distribution is a mixture of two Gaussian
  components. One row of the table applies, with the probability given as its weight, and $X$ then
  follows that row's Gaussian.

  {{ table([story.kind, "Weight $w_i$", "Mean $\mu_i$", "Variance $\sigma_i^2$"], [[name, *row] for name, row in zip(story.kinds, mixture)]) }}

parts:
  mean:
    ask: What is the mean $\mu$ of $X$?
    kind: number
    unit: "{{ story.unit }}"
    answer: mixture_mean(mixture)
    tolerance: exact
    hints: Each component's mean counts as often as that component occurs.
    mistakes:
      weights_ignored: sum(means) / 2
      weights_swapped: mixture_mean(zip(reversed(weights), means, variances)) => This looks as if each mean was given the other's weight.

  apart:
    ask: >
      What is the variance between the components? This is the variance that $X$ would have if it
      always equalled the mean of its component.
    kind: number
    unit: square {{ story.unit }}
    answer: sum([w * (m - mean) ** 2 for w, m in zip(weights, means)])
    hints:
      - Such a variable takes just two values. How far is each from $\mu$?
      - Square each distance, weight it, and add.
    mistakes:
      weights_ignored: any_of([sum([(m - mean) ** 2 for m in means]) / n for n in (1, 2)])
        => This looks as if the squared distances were combined without their weights.
      distances_not_squared: sum([w * abs(m - mean) for w, m in zip(weights, means)])
        => This looks as if the distances from the mean were not squared.

  variance:
    ask: What is the variance of $X$?
    kind: number
    unit: square {{ story.unit }}
    answer: discrete_mean(dict(zip(variances, weights))) + apart
    hints:
      - $X$ varies for two reasons. Its component varies, and it varies within its component.
      - Add the weighted average of the components' variances to the variance between them.
    mistakes:
      spread_between_components_left_out: discrete_mean(dict(zip(variances, weights)))
        => This looks like the variance within the components alone. $X$ also varies because the components have different means, so add the
        variance between them.
      mixture_taken_as_a_sum: >
        independent_sum(zip(means, variances), weights).variance
        => This looks like the variance of a weighted sum of two Gaussians. A mixture does not add the two: it picks one of them.
      weights_ignored: sum(variances) + apart => This looks as if the components' variances were added without their weights.

solution: |
  The mean is the weighted average of the means:

  $$\mu = {{ weight }} \times {{ means[0] }} + {{ 1 - weight }} \times {{ means[1] }} = {{ mean }}$$

  {{ mixture_plot(mixture) }}

  The two means are {{ mean - means[0] }} and {{ means[1] - mean }} away from $\mu$, so the variance
  between the components is

  $${{ weight }} \times {{ mean - means[0] }}^2 + {{ 1 - weight }} \times {{ means[1] - mean }}^2 = {{ apart }}$$

  The variance within them is the weighted average of their variances:

  $${{ weight }} \times {{ variances[0] }} + {{ 1 - weight }} \times {{ variances[1] }} = {{ variance - apart }}$$

  The variance of $X$ is the sum of the two: ${{ apart }} + {{ variance - apart }} = {{ variance }}$.

explore: distributions(mean=means[0], variance=variances[0], mean2=means[1], variance2=variances[1], high="")
