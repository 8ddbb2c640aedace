format: 1
title: From weights to a mass function
difficulty: easy
order: 10

stories:
  - {source: A robot, about: the room it is in, outcomes: [hall, kitchen, office, store]}
  - {source: A speech recogniser, about: the word it has heard, outcomes: [bat, bet, bit, boat]}
  - {source: A game, about: the next treasure, outcomes: [coin, gem, key, map]}
  - {source: A mail filter, about: where a message belongs, outcomes: [work, family, news, spam]}

params:
  total: pick([10, 20, 25, 40, 50, 125, 200]) # so that c needs no rounding
  weights: [total * p for p in random_distribution(4, step=1 / total)]
  sound: [random_distribution(4, step=0.05, least=0.1) for n in range(6)]
  # Three mass functions, one of them with a 0; two wrong totals; a negative number.
  rows: >
    [shuffle(row) for row in sample([sound[0], sound[1],
    [0, sound[2][0] + sound[2][1], *sound[2][2:]],
    [sound[3][0] + 0.1, *sound[3][1:]], [sound[4][0] - 0.05, *sound[4][1:]],
    [-0.1, sound[5][0] + sound[5][1] + 0.1, *sound[5][2:]]], 4)]
  proposals: dict(zip("ABCD", rows))

require:
  - max(weights) != 4 # or two mistakes would look alike

statement: |
  {{ story.source }} gives a weight to each of the four possibilities for {{ story.about }}. Their
  probabilities are proportional to these weights: $P(x) = c \, w(x)$.

  {{ table(["$x$", *story.outcomes], [["$w(x)$", *weights]]) }}

  For another occasion, four rows of numbers are proposed as the probabilities themselves.

  {{ table(["Row", *story.outcomes], [[name, *row] for name, row in proposals.items()]) }}

parts:
  constant:
    ask: What is the constant $c$?
    kind: number
    answer: normalize(weights)[0] / weights[0]
    hints: The four values of $c \, w(x)$ must sum to 1.
    mistakes:
      constant_not_inverted: total => This looks like the total weight. Here $c$ multiplies the weights; it does not divide them.
      divided_by_the_count: 1 / 4 => This looks like 1 over the number of outcomes. It is the weights that must be added up.
      divided_by_the_greatest: 1 / max(weights) => This looks as if the greatest weight was scaled to 1. It is the total that must be 1.

  masses:
    ask: What is the mass function $P(x)$ that the weights give?
    kind: distribution
    outcomes: story.outcomes
    answer: normalize(weights)
    hints: Multiply each weight by $c$. Fractions will do.
    mistakes:
      weights_ignored: normalize([1, 1, 1, 1]) => This looks as if the outcomes were taken to be equally likely.
      weights_read_as_percentages: >
        [w / 100 for w in weights] => This looks as if the weights were percentages. They do not sum to 100.

  valid:
    ask: Which of the proposed rows are mass functions as they stand?
    kind: set
    names: [A, B, C, D]
    answer: [name for name, row in proposals.items() if is_distribution(row)]
    hints: There are two conditions, one on each number and one on the total.
    mistakes:
      sign_not_checked: >
        [name for name, row in proposals.items() if sum(row) == 1] when min(flatten(rows)) < 0
        => This looks as if only the totals were checked. No probability can be negative.
      total_not_checked: >
        [name for name, row in proposals.items() if min(row) >= 0] when any([sum(row) != 1 for row in rows])
        => This looks as if only the signs were checked. A row must also sum to exactly 1.
      zero_ruled_out: >
        [name for name, row in proposals.items() if is_distribution(row) and 0 not in row] when 0 in flatten(rows)
        => This looks as if a probability of 0 was not allowed. It only says that an outcome never occurs.

solution: |
  The weights sum to ${{ join(weights, " + ") }} = {{ total }}$, so $c = \frac{1}{ {{ total }} }$.
  Dividing each weight by the total gives the mass function:

  {{ table(["$x$", *story.outcomes], [["$P(x)$", *[f"{w}/{total}" for w in weights]]]) }}

  A mass function has no negative number, and sums to 1. A 0 is allowed.

  {{ table(["Row", "Least", "Total", "Valid?"], [[name, min(row), sum(row), text(name in valid)] for name, row in proposals.items()]) }}
