format: 1
title: Programming variable elimination
difficulty: hard
order: 130

statement: |
  The dict `network` gives each variable a dict of three things. `"states"` lists its values, and
  `"parents"` its parents. `"table"` maps a tuple of the parents' values, in that order, to the
  variable's distribution: so `network["B"]["table"][(True,)][False]` is $P(\neg b \mid a)$ if $A$ is
  the only parent of $B$. For a variable with no parents, the tuple is `()`.

  The large networks have 30 variables or more, which is too many to enumerate. In them, each
  variable's parents are among the three that come just before it in the dict.

parts:
  function:
    ask: >
      Write `eliminate(network, query, evidence)`. The dict `evidence` gives the values of some
      other variables. Return a dict from each state of `query` to its posterior probability.
    kind: code
    function: eliminate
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
    groups:
      small:
        weight: 1
      large:
        weight: 2
        cases: 4
        inputs:
          size: between(30, 40)
          network: >
            random_network(
              [("X" + text(n - back + 10), "X" + text(n + 10))
               for n in range(1, size) for back in [1, pick([2, 3])] if back <= n])
          query: pick(network.nodes[:-4])
          observed: sample(network.nodes[-4:], 2)
    answer: posterior(network, query, evidence)
    model: |
      from itertools import product
      from math import prod

      def eliminate(network, query, evidence):
          """A factor is its variables, and a function from an assignment to a number."""
          states = {name: node["states"] for name, node in network.items()}
          states.update({name: [value] for name, value in evidence.items()})

          def table_factor(name, parents, table):
              return {name, *parents}, lambda at: table[tuple(at[p] for p in parents)][at[name]]

          def sum_out(name, factors):
              rest = sorted(set().union(*(variables for variables, _ in factors)) - {name})
              sums = {}
              for row in product(*(states[v] for v in rest)):
                  ats = [{**dict(zip(rest, row)), name: state} for state in states[name]]
                  sums[row] = sum(prod(value(at) for _, value in factors) for at in ats)
              return set(rest), lambda at: sums[tuple(at[v] for v in rest)]

          factors = [table_factor(v, node["parents"], node["table"]) for v, node in network.items()]
          for name in network:
              if name != query:
                  touching = [f for f in factors if name in f[0]]
                  factors = [f for f in factors if name not in f[0]] + [sum_out(name, touching)]
          weights = {s: prod(value({query: s}) for _, value in factors) for s in states[query]}
          return {state: weight / sum(weights.values()) for state, weight in weights.items()}
    hints:
      - Make a factor of each table, and keep only its rows that agree with the evidence.
      - For each hidden variable, multiply only the factors that mention it, and sum it out.
      - Taking the variables in the dict's order keeps the factors of the large networks small.
    mistakes:
      forgot_to_normalise: >
        {state: probability(network, evidence | {query: state}) for state in network.states[query]}
        => These are the joint probabilities of the query and the evidence. Divide by their total.
      evidence_ignored: posterior(network, query)
        => This is the query's prior. An observed variable keeps its value, and is not summed over.

solution: |
  A factor that does not mention a variable can be moved outside the sum over it. So take the hidden
  variables one by one, and replace the factors that mention each by the sum of their product. What
  is left mentions only the query: multiply it, and normalise. The work grows with the largest
  factor that is made, not with the number of assignments.
