format: 1
title: From a posterior to a prediction
order: 50

stories:
  - {setting: A jar of beads is of one of three types., kind: Type, trial: "bead drawn, and put back,", trials: beads, success: red}
  - {setting: A packet of seeds is of one of three grades., kind: Grade, trial: seed, trials: seeds, success: fertile}
  - {setting: A machine is on one of three settings., kind: Setting, trial: part that it makes, trials: parts, success: oversized}

params:
  names: list("ABC")
  rates: list((between(0.1, 0.3, 0.1), between(0.4, 0.6, 0.1), between(0.7, 0.9, 0.1)))
  priors: random_distribution(3, step=0.1)
  counts: pick([(2, 0), (0, 2), (2, 1), (1, 2), (1, 1)])
  likelihoods: >
    [rate ** counts[0] * (1 - rate) ** counts[1] for rate in rates]
  joints: joint_probabilities(priors, likelihoods)

statement: |
  {{ story.setting }} Each {{ story.trial }} is {{ story.success }} with a probability $\theta$ that
  depends on the {{ story.kind.lower() }}. Given the {{ story.kind.lower() }}, the {{ story.trials }} are independent.

  {{ table([story.kind, "Prior", "$\theta$"], zip(names, priors, rates)) }}

  You look at {{ spelled(sum(counts)) }} {{ story.trials }}, of which {{ spelled(counts[0]) if counts[0] else "none" }}
  {{ plural(max(counts[0], 1), "is", "are") }} {{ story.success }}.

parts:
  posterior:
    ask: What is the posterior distribution of the {{ story.kind.lower() }}?
    kind: distribution
    outcomes: names
    answer: update(priors, likelihoods)
    hints:
      - Each one that is {{ story.success }} gives a factor $\theta$, and each other one a factor $1 - \theta$.
      - Multiply each prior by its likelihood, and scale the three products to sum to 1.
    mistakes:
      forgot_to_normalise: joints => These look like the priors times the likelihoods. Divide each by their total.
      base_rate_ignored: normalize(likelihoods) => This looks as if the three were taken to be equally probable at the start.

  next:
    ask: What is the probability that the next one is {{ story.success }}?
    kind: probability
    answer: sum([p * rate for p, rate in zip(posterior, rates)])
    hints: You still do not know the {{ story.kind.lower() }}. Use the law of total probability, with the posterior as the weights.
    mistakes:
      best_hypothesis_only: rates[argmax(joints)]
        => This looks like $\theta$ for the most probable {{ story.kind.lower() }}. The others are still possible, so average over all
        three.
      evidence_ignored: total_probability(priors, rates)
        => This looks like the prediction from the prior. Weight each $\theta$ by its posterior.

  pair:
    ask: What is the probability that the next two are both {{ story.success }}?
    kind: probability
    answer: sum([p * rate ** 2 for p, rate in zip(posterior, rates)])
    hints: Find this probability for each {{ story.kind.lower() }} first, and then average.
    mistakes:
      independence_assumed: next ** 2
        => This looks like the square of your last answer. The two are independent only once the {{ story.kind.lower() }} is known.

solution: |
  Multiply each prior by the likelihood $\theta^{{ counts[0] }} (1 - \theta)^{{ counts[1] }}$, and divide
  by the total, {{ sum(joints) }}. The order of the results does not matter: a factor that counts the orders would cancel.

  {{ table([story.kind, "Likelihood", "× prior", "Posterior"], zip(names, likelihoods, joints, posterior), digits=4) }}

  A prediction averages over the posterior:

  - The next one: {{ join([f"{rounded(p)} × {rate}" for p, rate in zip(posterior, rates)], " + ") }} {{ equals(next) }}
  - The next two: {{ join([f"{rounded(p)} × {rate ** 2}" for p, rate in zip(posterior, rates)], " + ") }} {{ equals(pair) }}

  The second is more than the square of the first, because one success makes a high $\theta$ more probable.
