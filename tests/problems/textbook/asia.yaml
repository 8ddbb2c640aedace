title: The chest clinic
params:
  net: read_network("asia.bif")
statement: |
  A chest clinic models its patients with this network.

  {{ dag(net.edges) }}

  {{ network_tables(net) }}
parts:
  breathless:
    ask: What is the probability that a patient is short of breath (dysp)?
    kind: probability
    answer: probability(net, dict(dysp=yes))
  cancer:
    ask: What is the probability of lung cancer in a patient whose X-ray is abnormal?
    kind: probability
    answer: posterior(net, "lung", dict(xray=yes))[yes]
    diagnose: yes
  size:
    ask: How many free parameters does the network have?
    kind: count
    answer: free_parameters(net)
    diagnose: yes
