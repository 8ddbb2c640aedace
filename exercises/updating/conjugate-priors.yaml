format: 1
title: Conjugate priors
order: 110

stories:
  - {events: calls reach a help desk, period: hour}
  - {events: meteors are seen from a hilltop, period: night}
  - {events: faults are reported on a railway line, period: week}

params:
  # Another model: what is unknown, its likelihood, and the family that has the same form.
  models:
    - >
      ("the probability $\theta$ that a coin lands heads, from the number of heads in some flips", "\theta^h (1 - \theta)^t", "Beta")
    - >
      ("the probability $\theta$ that a shot hits, from the number of misses before the first hit", "\theta\,(1 - \theta)^m", "Beta")
    - >
      ("the probabilities $\theta_1, \theta_2, \theta_3$ of a spinner's three colours, from how often each comes up", "\theta_1^{n_1} \theta_2^{n_2} \theta_3^{n_3}", "Dirichlet")
    - >
      ("the mean $\mu$ of a sensor's readings, whose noise is Gaussian with a known variance", "e^{-(x - \mu)^2 / (2 \sigma^2)}", "Gaussian")
    - >
      ("the rate $r$ at which lamps fail, from a lamp's exponentially distributed lifetime $t$", "r\,e^{-r t}", "Gamma")
  model: pick(models, weights=[1, 1, 2, 2, 2])
  a: between(2, 9)
  b: between(1, 9)
  counts: [between(1, 7) for n in range(between(3, 6))]

statement: |
  A family of priors is **conjugate** to a likelihood if the posterior is always in the same family.
  Updating then only changes the parameters, as it does for a Beta prior and coin flips.

  On average, $\lambda$ {{ story.events }} each {{ story.period }}. A count of $k$ in one {{ story.period }}
  has the Poisson likelihood, which is proportional to $\lambda^k e^{-\lambda}$. Your prior is
  $\text{Gamma}({{ a }}, {{ b }})$, where $\text{Gamma}(\alpha, \beta)$ has a density proportional to
  $\lambda^{\alpha - 1} e^{-\beta \lambda}$.

  In {{ spelled(len(counts)) }} {{ story.period }}s you count {{ words(counts) }}. Given $\lambda$, the counts are independent.

parts:
  alpha:
    ask: The posterior is $\text{Gamma}(\alpha, \beta)$. What is $\alpha$?
    kind: count
    answer: a + sum(counts)
    hints: Multiply the prior by one likelihood for each count, and collect the powers of $\lambda$.
    mistakes:
      prior_left_out: sum(counts) => This looks like the counts alone. The prior has a power of $\lambda$ too.
      exponent_for_parameter: a + sum(counts) - 1 => This looks like the exponent of $\lambda$, which is $\alpha - 1$.

  beta:
    ask: What is $\beta$?
    kind: count
    answer: b + len(counts)
    hints: How many factors of $e^{-\lambda}$ does the likelihood bring?
    mistakes:
      evidence_ignored: b => This looks like the prior's $\beta$. Each {{ story.period }} brings a factor $e^{-\lambda}$.
      one_update_only: b + 1 => This looks like the update for a single {{ story.period }}. Each one brings its own factor $e^{-\lambda}$.

  family:
    ask: In another study, you estimate {{ model[0] }}. Which family of priors is conjugate there?
    kind: choice
    options: [Beta, Dirichlet, Gamma, Gaussian]
    answer: model[2]
    hints: The likelihood is proportional to ${{ model[1] }}$. Which family's density has that form, as a function of the unknown?
    mistakes:
      family_out_of_range: any_of(dict(Beta=["Gamma", "Gaussian"], Dirichlet=["Beta", "Gamma", "Gaussian"], Gamma=["Beta", "Dirichlet"], Gaussian=["Beta", "Dirichlet"])[model[2]])
        => This family does not range over the values that the unknown can take. Check that first, and then compare the formulas.

solution: |
  Multiplying the prior by the {{ spelled(len(counts)) }} likelihoods adds the exponents:

  $$\lambda^{{ a - 1 }} e^{-{{ b }} \lambda} \times \lambda^{{ sum(counts) }} e^{-{{ len(counts) }} \lambda}
  = \lambda^{{ alpha - 1 }} e^{-{{ beta }} \lambda}$$

  This has the form of a Gamma density again, so the Gamma family is conjugate to the Poisson
  likelihood. The posterior is $\text{Gamma}({{ alpha }}, {{ beta }})$.

  In the other study, the likelihood is proportional to ${{ model[1] }}$. As a function of the
  unknown, that has the form of a **{{ family }}** density, and a product of two such densities has it too.
