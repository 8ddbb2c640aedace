title: The burglar alarm
params:
  net: >
    binary_network(dict(B=0.001, E=0.002, A=(["B", "E"], [0.001, 0.29, 0.94, 0.95]),
    J=(["A"], [0.05, 0.9]), M=(["A"], [0.01, 0.7])))
statement: |
  A burglary (B) or an earthquake (E) can set off an alarm (A). Either of two neighbours (J and M)
  may then ring you.

  {{ dag(net.edges) }}

  {{ network_tables(net) }}
parts:
  false_alarm:
    ask: What is $P(J, M, A, \neg B, \neg E)$?
    kind: probability
    answer: probability(net, dict(J=yes, M=yes, A=yes, B=no, E=no))
  burglary:
    ask: Both neighbours ring. What is the distribution of B?
    kind: distribution
    outcomes: [true, false]
    answer: posterior(net, "B", dict(J=true, M=true))
    diagnose: yes
