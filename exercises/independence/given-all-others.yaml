format: 1
title: One variable given all the others
difficulty: hard
order: 100

params:
  edges: random_dag(6, arrows=6, max_parents=2)
  nodes: sorted(set(flatten(edges)))
  families: factorization(edges)
  table_of: >
    {name: factors({name: families[name]}) for name in families}
  node: pick([name for name in nodes if children(edges, name)])
  others: [name for name in nodes if name != node]
  below: children(edges, node)
  likelihoods: join([table_of[name] for name in below], " ")
  blanket: sorted(set(flatten([families[node], below, [families[name] for name in below]])) - {node})

require:
  - len(below) <= 2
  - len(blanket) < len(others)
  - len(blanket) > len(below)

statement: |
  The variables of this network are true or false. Every one but ${{ node }}$ is observed.

  {{ dag(edges, given=others, query=[node]) }}

parts:
  posterior:
    ask: Write $P({{ node }} \mid {{ others }})$ using only the network's tables. You do not need them all.
    kind: derivation
    names: nodes
    graph: edges
    of: P({{ node }} | {{ others }})
    using: tables
    answer: α {{ table_of[node] }} {{ likelihoods }}
    weight: 2
    hints:
      - It is proportional to the joint probability of all six variables, which is a product of tables.
      - A table that does not mention ${{ node }}$ is the same for both of its values, so it cancels.
    mistakes:
      own_table_only: >
        {{ table_of[node] }}
        => This looks like the table of ${{ node }}$ alone. That is enough only while none of its descendants is observed: an effect is
        evidence about its cause.
      own_table_left_out: α {{ likelihoods }}
        => This looks like the evidence from below alone. The table of ${{ node }}$ itself is the prior.
      forgot_to_normalise: >
        {{ table_of[node] }} {{ likelihoods }} => This looks like the right product, but it does not yet sum to 1 over ${{ node }}$.

  irrelevant:
    ask: Which of the observed variables make no difference to the result?
    kind: set
    names: others
    answer: set(others) - set(blanket)
    hints: Look for the variables that are in none of the tables that mention ${{ node }}$.
    mistakes:
      other_parents_overlooked: set(others) - set(below) - set(families[node]) when len(blanket) > len(below) + len(families[node])
        => This looks as if only the parents and children were taken to matter. A child's other parent is in the child's table, and can
        explain the child away.

solution: |
  With everything else fixed, the posterior is proportional to the product of all six tables. Those
  that do not mention ${{ node }}$ are the same for both of its values, so they cancel in the
  normalisation. Its own table is left, and {{ plural(len(below), "that of its child", "those of its children") }}:

  $$P({{ node }} \mid {{ others }}) = \alpha\,{{ join(f"{table_of[node]} {likelihoods}".split("|"), "\mid") }}$$

  The other variables in these tables are {{ words(blanket) }}: the Markov blanket of ${{ node }}$. Once they
  are known, {{ words(irrelevant) }} {{ plural(len(irrelevant), "makes", "make") }} no difference.
