format: 1
title: Programming a network's joint probability
order: 70

statement: |
  The dict `network` gives each variable a dict of three things. `"states"` lists its values, and
  `"parents"` its parents. `"table"` maps a tuple of the parents' values, in that order, to the
  variable's distribution: so `network["B"]["table"][(True,)][False]` is $P(\neg b \mid a)$ if $A$ is
  the only parent of $B$. For a variable with no parents, the tuple is `()`.

parts:
  function:
    ask: Write `joint_probability(network, assignment)`, where the dict `assignment` gives a value to every variable.
    kind: code
    function: joint_probability
    inputs:
      size: between(2, 5)
      network: random_network(random_dag(size))
      assignment: >
        {name: flip() for name in network.nodes}
    arguments: [network, assignment]
    examples:
      - size: 2
      - size: 3
    edge_cases:
      - network: random_network([], nodes=["A"])
      - network: random_network([], nodes=["A", "B"])
    answer: prod(chain_rule_terms(network, assignment).values())
    model: |
      def joint_probability(network, assignment):
          product = 1.0
          for name, node in network.items():
              row = tuple(assignment[parent] for parent in node["parents"])
              product *= node["table"][row][assignment[name]]
          return product
    hints: Each variable gives one number, from the row that its parents' values pick.
    mistakes:
      added_for_multiplied: sum(chain_rule_terms(network, assignment).values())
        => This adds the tables' entries. The chain rule multiplies them.
      complement_forgotten:
        answer: >
          prod([p if assignment[name] else 1 - p
                for name, p in chain_rule_terms(network, assignment).items()])
        say: This takes each variable's probability of being true, whatever its value.

solution: |
  A network stands for the product of its tables:
  $P(x_1, \dots, x_n) = \prod_i P(x_i \mid \text{parents}(X_i))$.
