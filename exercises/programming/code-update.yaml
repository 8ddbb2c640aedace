format: 1
title: Programming an update of several hypotheses
difficulty: easy
order: 20

statement: |
  Exactly one of several hypotheses is true. The dict `priors` gives the probability of each, and the
  dict `likelihoods` the probability of some evidence under each. They have the same keys, perhaps
  in another order.

parts:
  function:
    ask: Write `update(priors, likelihoods)`, which returns a dict of the posteriors.
    kind: code
    function: update
    inputs:
      size: between(2, 5)
      priors: random_distribution(list("ABCDE")[:size])
      likelihoods: >
        {name: between(0.05, 0.95, 0.05) for name in shuffle(priors)}
    arguments: [priors, likelihoods]
    examples:
      - size: 2
      - size: 3
    edge_cases:
      - likelihoods: >
          {name: 0 if name == "A" else between(0.05, 0.95, 0.05) for name in priors}
    answer: update(priors, likelihoods)
    model: |
      def update(priors, likelihoods):
          joint = {h: priors[h] * likelihoods[h] for h in priors}
          evidence = sum(joint.values())
          return {h: p / evidence for h, p in joint.items()}
    hints: Multiply each prior by its likelihood, then make the products sum to 1.
    mistakes:
      forgot_to_normalise: joint_probabilities(priors, likelihoods)
        => These are the joint probabilities $P(H, E)$. Divide each by their total, $P(E)$.
      base_rate_ignored: normalize(likelihoods) => This ignores the priors, as if all the hypotheses were equally likely.
      paired_by_position: update(priors, dict(zip(priors, likelihoods.values())))
        => This pairs priors and likelihoods by position. Look each likelihood up by its key.

solution: |
  The evidence has the total probability $P(E) = \sum_H P(E \mid H)\,P(H)$, and each hypothesis gets
  its own share of that sum: $P(H \mid E) = P(E \mid H)\,P(H) / P(E)$.
