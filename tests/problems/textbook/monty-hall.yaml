title: Monty Hall
statement: |
  A prize is behind one of three doors, and you point at door 1. The host knows where the prize is.
  He always opens another door that has no prize, and tosses a coin if there are two. He opens door 3.
parts:
  switching:
    ask: What is the probability that the prize is behind door 2?
    kind: probability
    answer: update([1/3, 1/3, 1/3], [1/2, 1, 0])[1]
    mistakes:
      host_ignored: 1/2 => This looks as if the host had opened a door at random.
  best:
    ask: What should you do?
    kind: choice
    options: [stay, switch, it makes no difference]
    answer: switch
