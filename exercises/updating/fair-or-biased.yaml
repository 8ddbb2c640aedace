format: 1
title: A fair coin or a biased one?
order: 40

params:
  coins: pick([2, 4, 5, 10])
  fair_coins: between(1, coins - 1)
  prior: fair_coins / coins
  bias: pick([0.1, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9])
  length: between(4, 5)
  heads: between(2, length - 2)
  flips: join(shuffle("H" * heads + "T" * (length - heads)), "")
  other_heads: heads + pick([-1, 0, 1])
  other: join(shuffle("H" * other_heads + "T" * (length - other_heads)), "")
  priors: [prior, 1 - prior]
  seen: coin_likelihoods([0.5, bias], flips)
  terms: transpose(seen[1:])[1]
  fair_rest: 0.5 ** (length - 1)
  history: transpose(update_history(priors, seen))[0]
  other_history: transpose(update_history(priors, coin_likelihoods([0.5, bias], other)))[0]
  change: other_history[-1] - history[-1]

require:
  - other != flips
  - prior != bias and prior != 1 - bias # or two mistakes would look alike

statement: |
  A bag holds {{ coins }} coins that look alike: {{ fair_coins }} fair and {{ coins - fair_coins }}
  biased. A biased coin lands heads (H) with probability {{ bias }}, and otherwise tails (T).

  You draw one coin at random and flip that same coin {{ spelled(length) }} times. It lands
  {{ flips }}, in this order.

parts:
  first:
    ask: After the first flip alone, what is the probability that the coin is fair?
    kind: probability
    answer: update(priors, seen[0])[0]
    hints:
      - The prior is the share of the coins that are fair.
      - Weight each kind of coin by its probability of landing {{ flips[0] }}.
    mistakes:
      forgot_to_normalise: prior / 2 => This looks like the prior times the likelihood. Divide by the probability of the flip.
      base_rate_ignored: normalize(seen[0])[0] when prior != 0.5 => This looks as if the bag held equally many coins of each kind.
      sides_swapped: update(priors, [0.5, 1 - seen[0][1]])[0] => This looks like the update for a flip that landed the other way.

  rest:
    ask: If the coin is biased, what is the probability that the remaining flips land {{ flips[1:] }}, in this order?
    kind: probability
    answer: chain_rule(terms)
    hints: Given the coin, the flips are independent, so multiply one factor for each.
    mistakes:
      all_orders_counted: binomial(list(flips[1:]).count("H"), length - 1, bias)
        => This looks like the probability of these counts in any order. Only one order is meant.
      first_flip_included: chain_rule(transpose(seen)[1]) => This looks like the probability of all the flips, the first included.

  last:
    ask: After all {{ spelled(length) }} flips, what is the probability that the coin is fair?
    kind: probability
    answer: update([first, 1 - first], [fair_rest, rest])[0]
    hints:
      - Take your first answer as the prior, and the remaining flips as one observation.
      - You also need the probability of the remaining flips if the coin is fair.
    mistakes:
      first_prior_reused: update(priors, [fair_rest, rest])[0]
        => This looks like an update of the original prior on the remaining flips alone.
      evidence_left_out: update(priors, seen[-1])[0] => This looks like the posterior after just one flip. Every flip counts.
      complement: 1 - history[-1] => This looks like the probability that the coin is biased.

  reordered:
    ask: Suppose that the flips had been {{ other }} instead. How would the final probability that the coin is fair compare?
    kind: choice
    shuffle: no
    options: {lower: it would be lower, same: it would be the same, higher: it would be higher}
    answer: same if change == 0 else higher if change > 0 else lower
    hints: Write each sequence's likelihood as a product. What does the product depend on?
    mistakes:
      order_thought_to_matter: any_of([lower, higher]) when change == 0
        => This looks as if early or late flips were given more weight. The likelihood is a product with one factor for each flip, so their
        order makes no difference.
      counts_overlooked: same
        => This looks as if the new sequence was taken to be the same flips in another order. Compare the numbers of heads.
      direction_reversed: lower if change > 0 else higher when change != 0
        => This looks as if heads and tails were mixed up. The side that the biased coin favours is evidence against the fair coin.

solution: |
  The prior is {{ prior }}. The first flip has probability 0.5 if the coin is fair, and
  {{ seen[0][1] }} if it is biased:

  $$\frac{ {{ prior }} \times 0.5 }{ {{ prior }} \times 0.5 + {{ 1 - prior }} \times {{ seen[0][1] }} }
  {{ working(first) }}$$

  The remaining flips have probability ${{ join(terms, " \times ") }} = {{ rest }}$ if it is biased,
  and $0.5^{{ length - 1 }} = {{ fair_rest }}$ if it is fair. The first posterior is the new prior:

  $$\frac{ {{ fraction(first) }} \times {{ fair_rest }} }
  { {{ fraction(first) }} \times {{ fair_rest }} + {{ fraction(1 - first) }} \times {{ rest }} }
  {{ equals(last) }}$$

  A product is the same in any order, so only the numbers of heads and tails matter. The sequence
  {{ other }} has {{ spelled(other_heads) }} {{ plural(other_heads, "head") }}, against
  {{ spelled(heads) }} in {{ flips }}. It ends at {{ rounded(other_history[-1]) }}, which is
  {{ "the same" if change == 0 else reordered }}.

  {{ plot({flips: enumerate(history), other: enumerate(other_history)}, x_label="flips", y_label="P(fair)", top=1) }}

explore: coin-flips
