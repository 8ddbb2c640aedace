title: The wet lawn
params:
  net: >
    binary_network(dict(C=0.5, S=(["C"], [0.5, 0.1]), R=(["C"], [0.2, 0.8]),
    W=(["S", "R"], [0, 0.9, 0.9, 0.99])))
statement: |
  Cloud (C) affects both the sprinkler (S) and the rain (R), and either can wet the lawn (W).

  {{ network_tables(net) }}
parts:
  wet:
    ask: What is $P(W)$?
    kind: probability
    answer: probability(net, dict(W=yes))
  sprinkler:
    ask: What is $P(S \mid W)$?
    kind: probability
    answer: posterior(net, "S", dict(W=yes))[yes]
    diagnose: yes
  explained:
    ask: What is $P(S \mid W, R)$?
    kind: probability
    answer: posterior(net, "S", dict(W=yes, R=yes))[yes]
