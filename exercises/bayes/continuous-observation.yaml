format: 1
title: Bayes' theorem with a measurement
order: 130

stories:
  - {one: fish, what: length, unit: centimetres, kinds: [perch, trout], near: 30}
  - {one: plum, what: mass, unit: grams, kinds: [damson, greengage], near: 25}
  - {one: bird, what: wingspan, unit: centimetres, kinds: [jackdaw, rook], near: 75}

params:
  x: number(story.near) + between(0, 6)
  spreads: sample([2, 3, 4, 5], 2)
  scores: list((pick([0.5, 1, 1.5, 2]), -pick([0.5, 1, 1.5, 2])))
  means: [x - z * sd for z, sd in zip(scores, spreads)]
  prior: pick([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
  priors: list((prior, 1 - prior))

statement: |
  A {{ story.one }} is either a {{ story.kinds[0] }} ($H$) or a {{ story.kinds[1] }} ($\neg H$). For each
  kind, its {{ story.what }} in {{ story.unit }} is Gaussian.

  {{ table(["Kind", "Prior", "Mean", "Variance"], zip(story.kinds, priors, means, [sd ** 2 for sd in spreads])) }}

  You measure its {{ story.what }} as $x = {{ x }}$. Any exact value has probability 0, so the
  likelihood of each kind is the **density** of its Gaussian at $x$.

parts:
  first:
    ask: What is the likelihood $f(x \mid H)$?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: gaussian_pdf(x, means[0], spreads[0] ** 2)
    hints: The density is $e^{-z^2/2} / (\sigma \sqrt{2 \pi})$, where $z = (x - \mu) / \sigma$.
    mistakes:
      not_divided_by_sigma: gaussian_pdf(scores[0]) => This looks like the standard Gaussian's density at $z$. Divide it by $\sigma$.
      cdf_for_density: any_of([gaussian_cdf(scores[0]), gaussian_tail(scores[0])])
        => This looks like an area under the curve. The likelihood is the curve's height at $x$.

  second:
    ask: What is the likelihood $f(x \mid \neg H)$?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: gaussian_pdf(x, means[1], spreads[1] ** 2)
    mistakes:
      not_divided_by_sigma: gaussian_pdf(scores[1]) => This looks like the standard Gaussian's density at $z$. Divide it by $\sigma$.
      complement_of_the_condition: 1 - first => This looks like 1 minus the first likelihood. Each kind has a density of its own.

  posterior:
    ask: What is the probability that it is a {{ story.kinds[0] }}?
    kind: probability
    answer: update(priors, [first, second])[0]
    hints: Use the densities just as you would use probabilities. Multiply each by its prior, and normalise.
    mistakes:
      base_rate_ignored: normalize([first, second])[0] => This looks as if the two kinds were taken to be equally common.
      forgot_to_normalise: prior * first
        => This looks like the prior times the likelihood. Divide it by the sum of that product for both kinds.
      not_divided_by_sigma: update(priors, [gaussian_pdf(z) for z in scores])[0]
        => This looks as if the factor $1 / \sigma$ was dropped. It does not cancel, because the two variances differ.

solution: |
  With $z = (x - \mu) / \sigma$, each likelihood is $e^{-z^2/2} / (\sigma \sqrt{2 \pi})$.

  {{ table(["Kind", "$\sigma$", "$z$", "Likelihood", "× prior"], zip(story.kinds, spreads, scores, [first, second], [prior * first, (1 - prior) * second]), digits=4) }}

  $$P(H \mid x) \approx \frac{ {{ rounded(prior * first) }} }{ {{ rounded(prior * first) }} + {{ rounded((1 - prior) * second) }} } {{ equals(posterior, 3) }}$$

  Densities can stand in for probabilities because a measurement really means a narrow interval
  around $x$. Its probability is the density times the interval's width, and the width cancels.
