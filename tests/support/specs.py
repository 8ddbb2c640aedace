"""A spec that passes its check quickly. Its parts are named like the editor's own fields."""

COIN = """\
title: Two tosses
params:
  heads: between(0.11, 0.45, 0.001)
statement: A coin shows heads with probability {{ heads }}.
parts:
  source:
    ask: What is the probability of tails?
    kind: probability
    answer: 1 - heads
  seed:
    ask: And of two heads in two tosses?
    kind: probability
    answer: heads * heads
    mistakes:
      doubled:
        answer: 2 * heads
        say: Multiply the two probabilities.
solution: Two heads have the probability {{ seed }}.
"""
COIN_WRONG_KEY = COIN.replace("heads * heads", "heads / 2")
PICTURED = COIN.replace("{{ heads }}.", "{{ heads }}. ![A sample coin](coin.svg)")
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle r="60"/></svg>'
