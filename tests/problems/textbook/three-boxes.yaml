title: Bertrand's boxes
statement: |
  One box holds two gold coins, one holds two silver coins, and one holds a coin of each kind. You
  take a coin at random from a box chosen at random, and it is gold.
parts:
  gold:
    ask: What is the probability that the other coin in that box is gold?
    kind: probability
    answer: update([1/3, 1/3, 1/3], [1, 0, 1/2])[0]
    diagnose: yes
    mistakes:
      boxes_counted: 1/2 => This looks as if the two boxes with gold were still equally likely.
