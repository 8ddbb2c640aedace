format: 1
title: Programming inference by enumeration
difficulty: hard
order: 100

statement: |
  The dict `network` gives each variable a dict of three things. `"states"` lists its values, and
  `"parents"` its parents. `"table"` maps a tuple of the parents' values, in that order, to the
  variable's distribution: so `network["B"]["table"][(True,)][False]` is $P(\neg b \mid a)$ if $A$ is
  the only parent of $B$. For a variable with no parents, the tuple is `()`.

parts:
  function:
    ask: >
      Write `enumerate_posterior(network, query, evidence)`. The dict `evidence` gives the values of
      some other variables. Return a dict from each state of `query` to its posterior probability.
    kind: code
    function: enumerate_posterior
    inputs:
      size: between(2, 5)
      network: random_network(random_dag(size))
      order: shuffle(network.nodes)
      query: order[0]
      observed: order[1:between(1, 3)]
      evidence: >
        {name: flip() for name in sorted(observed)}
    arguments: [network, query, evidence]
    examples:
      - {size: 2, observed: []}
      - size: 3
        observed: order[1:2]
    edge_cases:
      - network: random_network([], nodes=["A"])
      - observed: order[1:]
      - network: >
          random_network([("A", "B"), ("B", "C")], {"A": [0, 1, 2], "C": ["low", "mid", "high"]})
        query: pick("AC")
        observed: ["B"]
    answer: posterior(network, query, evidence)
    model: |
      from itertools import product

      def enumerate_posterior(network, query, evidence):
          free = [name for name in network if name not in evidence]
          weights = dict.fromkeys(network[query]["states"], 0.0)
          for states in product(*(network[name]["states"] for name in free)):
              values = {**evidence, **dict(zip(free, states))}
              joint = 1.0
              for name, node in network.items():
                  joint *= node["table"][tuple(values[p] for p in node["parents"])][values[name]]
              weights[values[query]] += joint
          total = sum(weights.values())
          return {state: weight / total for state, weight in weights.items()}
    hints:
      - Go through every assignment that agrees with the evidence. `itertools.product` lists them.
      - Add each assignment's joint probability to the total for its state of the query.
    mistakes:
      forgot_to_normalise: >
        {state: probability(network, evidence | {query: state}) for state in network.states[query]}
        => These are the joint probabilities of the query and the evidence. Divide by their total.
      evidence_ignored: posterior(network, query)
        => This is the query's prior. An observed variable keeps its value, and is not summed over.

solution: |
  Sum the joint probability over the hidden variables $h$, and normalise:
  $P(q \mid e) \propto \sum_h P(q, e, h)$. Each term is a product of one entry from every table. The
  number of terms doubles with each hidden variable, so this suits only small networks.
