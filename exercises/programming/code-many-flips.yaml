format: 1
title: Programming an update that does not underflow
order: 30

statement: |
  A coin is one of several. Coin `i` has the prior probability `priors[i]`, and lands heads with
  probability `biases[i]`, which is never 0 or 1. The string `flips` holds the results, such as
  `"HHT"`. There may be thousands, and a float cannot hold a number below about $10^{-323}$.

parts:
  function:
    ask: Write `which_coin(priors, biases, flips)`, which returns a list of the posteriors.
    kind: code
    function: which_coin
    inputs:
      size: between(2, 4)
      length: between(1, 12)
      priors: random_distribution(size)
      biases: sample([n / 20 for n in range(1, 20)], size)
      flips: join([pick("HT") for _ in range(length)], "")
      heads: list(flips).count("H")
      logs: [log(prior) + heads * log(bias) + (length - heads) * log(1 - bias) for prior, bias in zip(priors, biases)]
    arguments: [priors, biases, flips]
    examples:
      - {size: 2, length: 1}
      - {size: 3, length: 5}
    edge_cases:
      - length: 0
    groups:
      short:
        weight: 3
      long:
        weight: 2
        cases: 5
        inputs:
          length: between(1500, 2000)
          biases: sample([n / 100 for n in range(46, 55)], size)
    answer: normalize([exp(each - max(logs)) for each in logs])
    model: |
      from math import exp, log

      def which_coin(priors, biases, flips):
          heads, tails = flips.count("H"), flips.count("T")
          logs = [log(p) + heads * log(b) + tails * log(1 - b) for p, b in zip(priors, biases)]
          weights = [exp(each - max(logs)) for each in logs]
          return [weight / sum(weights) for weight in weights]
    hints:
      - The product of thousands of probabilities rounds to 0.
      - Normalise after every flip, or add logarithms and subtract the greatest before `exp`.
    mistakes:
      forgot_to_normalise: >
        [exp(each) for each in logs] => These are the joint probabilities of each coin and the flips. Divide by their total.
      base_rate_ignored: normalize([exp(each - max(logs)) / prior for each, prior in zip(logs, priors)])
        => This uses only the likelihoods. Multiply each by its coin's prior.
      evidence_left_out: update_sequence(priors, coin_likelihoods(biases, flips[-1])) when length > 0
        => Only the last flip has counted. Each posterior is the prior for the next flip.

solution: |
  With $h$ heads and $t$ tails, coin $i$ has the weight $P(i)\,\theta_i^h (1 - \theta_i)^t$. Its
  logarithm is a sum, which does not underflow. Subtracting the greatest logarithm from all of them
  scales the weights alike, so it leaves the posterior as it is, and makes the greatest weight 1.
