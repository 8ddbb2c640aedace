format: 1
title: The density and CDF of a mixture
order: 110

stories:
  - {what: the length of a fish from a lake, unit: centimetres, kind: Species, kinds: [perch, trout]}
  - {what: the time of a trip to work, unit: minutes, kind: Traffic, kinds: [light, heavy]}
  - {what: the mass of a plum from a stall, unit: grams, kind: Variety, kinds: [yellow, purple]}

params:
  x: between(28, 45)
  spreads: sample([2, 3, 4, 5, 6], 2)
  scores: >
    [pick([0.5, 1, 1.5, 2]), -pick([0.5, 1, 1.5, 2])]
  weight: pick([0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7, 0.75, 0.8])
  weights: >
    [weight, 1 - weight]
  mixture: [(w, x - z * sd, sd ** 2) for w, z, sd in zip(weights, scores, spreads)]
  heights: [gaussian_pdf(x, mean, variance) for w, mean, variance in mixture]
  areas: [gaussian_cdf(z) for z in scores]

statement: |
  $X$ is {{ story.what }}, in {{ story.unit }}. Its distribution is a mixture of two Gaussians. One
  row of the table applies, with the probability given as its weight, and $X$ then follows that
  row's Gaussian.

  {{ table([story.kind, "Weight", "Mean", "Variance"], [[name, *row] for name, row in zip(story.kinds, mixture)]) }}

  Use a calculator, and a four-place table of the standard Gaussian CDF $\Phi$ if you need one.

parts:
  first:
    ask: What is the density at {{ x }} of the first Gaussian ({{ story.kinds[0] }}) alone, before it is weighted?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: heights[0]
    hints: The density is $e^{-z^2/2} / (\sigma \sqrt{2 \pi})$, where $z = (x - \mu) / \sigma$.
    mistakes:
      variance_for_standard_deviation: gaussian_pdf(x, mixture[0][1], mixture[0][2] ** 2) when abs(gaussian_pdf(x, mixture[0][1], mixture[0][2] ** 2) / heights[0] - 1) > 0.1
        => This looks as if the variance was used as $\sigma$. Take its square root first.
      not_divided_by_sigma: gaussian_pdf(scores[0])
        => This looks like the standard Gaussian's density. Divide it by $\sigma$, since a curve that is $\sigma$ times as wide must be
        $\sigma$ times as low to keep an area of 1.
      already_weighted: weight * heights[0] => This looks as if the weight was applied already.

  height:
    ask: What is the density of the mixture at {{ x }}?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: sum(joint_probabilities(weights, [first, heights[1]]))
    hints:
      - Find the second Gaussian's density at {{ x }} in the same way.
      - Multiply each density by its weight, and add.
    mistakes:
      weights_ignored: any_of([first + heights[1], (first + heights[1]) / 2])
        => This looks as if the two densities were combined without their weights.
      weights_swapped: (1 - weight) * first + weight * heights[1] => This looks as if each density was given the other's weight.
      mixture_taken_as_one_gaussian: gaussian_pdf(x, mixture_mean(mixture), mixture_variance(mixture))
        => This looks like one Gaussian with the mixture's mean and variance. A mixture has a different shape, so find each Gaussian's
        density and weight it.

  below:
    ask: What is $P(X \le {{ x }})$?
    kind: probability
    answer: mixture_cdf(x, mixture)
    tolerance: {absolute: 0.0001}
    hints:
      - Find $P(X \le {{ x }})$ for each Gaussian alone, from its own $z$-score.
      - Combine the two by the law of total probability.
    mistakes:
      weights_ignored: sum(areas) / 2
        => This looks like the plain average of the two probabilities. Multiply each by its Gaussian's weight, and add.
      wrong_tail: 1 - mixture_cdf(x, mixture) => This looks like the area to the right of {{ x }}.
      sign_lost: total_probability(weights, [gaussian_cdf(abs(z)) for z in scores])
        => This looks as if {{ x }} were above both means. One of the $z$-scores is negative.

solution: |
  Work out each Gaussian alone, with $z = ({{ x }} - \mu) / \sigma$ and the density
  $e^{-z^2/2} / (\sigma \sqrt{2 \pi})$:

  {{ table(["", "$\sigma$", "$z$", "Density", "$\Phi(z)$"], zip(story.kinds, spreads, scores, heights, areas), digits=4) }}

  The mixture's density is the weighted sum of the densities:

  $${{ weight }} \times {{ rounded(first) }} + {{ 1 - weight }} \times {{ rounded(heights[1]) }}
  {{ equals(height) }}$$

  {{ mixture_plot(mixture, shade=[None, x]) }}

  The shaded area, $P(X \le {{ x }})$, is the weighted sum of the areas:

  $${{ weight }} \times {{ rounded(areas[0]) }} + {{ 1 - weight }} \times {{ rounded(areas[1]) }}
  {{ equals(below) }}$$

explore: distributions(mean=mixture[0][1], variance=mixture[0][2], mean2=mixture[1][1], variance2=mixture[1][2], high=x)
