format: 1
title: Rewriting in a network's tables
difficulty: hard
order: 80

params:
  edges: random_dag(5, arrows=5, max_parents=2)
  nodes: sorted(set(flatten(edges)))
  families: factorization(edges)
  table_of: >
    {name: factors({name: families[name]}) for name in families}
  effect: pick([name for name in nodes if families[name]])
  cause: pick(ancestors(edges, effect))
  above: [name for name in families if name in ancestors(edges, effect)]
  between_them: [name for name in above if name != cause]
  below: [name for name in nodes if name != effect and name not in above]
  product: join([table_of[name] for name in [*above, effect]], " ")
  without_prior: join([table_of[name] for name in [*between_them, effect]], " ")

require:
  - 2 <= len(above) <= 3

statement: |
  The variables of this network are true or false. Its tables are the probabilities of each variable
  given its parents.

  {{ dag(edges) }}

parts:
  marginal:
    ask: Write $P({{ effect }})$ using only the network's tables.
    kind: derivation
    names: nodes
    graph: edges
    of: P({{ effect }})
    using: tables
    answer: sum_({{ above }}) {{ product }}
    hints:
      - Write the joint distribution as a product of tables, and sum over every variable but ${{ effect }}$.
      - Only the tables of ${{ effect }}$ and its ancestors are needed. The others sum to 1.
    mistakes:
      own_table_only: sum_({{ families[effect] }}) {{ table_of[effect] }}
        => This looks as if the rows of one table were added up. Weight each row by the probability that the parents have those values.
      not_summed_out: >
        {{ product }} => This looks like the joint probability of ${{ effect }}$ and its ancestors. Sum the ancestors out.

  diagnosis:
    ask: Write $P({{ cause }} \mid {{ effect }})$ using only the network's tables.
    kind: derivation
    names: nodes
    graph: edges
    of: P({{ cause }} | {{ effect }})
    using: tables
    answer: α sum_({{ between_them }}) {{ product }}
    hints: It is proportional to $P({{ cause }}, {{ effect }})$, in which neither of the two is summed over.
    mistakes:
      forgot_to_normalise: sum_({{ between_them }}) {{ product }}
        => This looks like $P({{ cause }}, {{ effect }})$. It still has to be normalised.
      own_table_left_out: α sum_({{ between_them }}) {{ without_prior }}
        => This looks as if the table of ${{ cause }}$ was left out of the product.
      inverse: (sum_({{ between_them }}) {{ product }}) / (sum_({{ effect }}, {{ between_them }}) {{ product }})
        => This looks like $P({{ effect }} \mid {{ cause }})$. Normalise over ${{ cause }}$, not over ${{ effect }}$.

solution: |
  The joint distribution is the product of all five tables. {{ words([f"${name}$" for name in below]) }}
  {{ plural(len(below), "is not an ancestor", "are not ancestors") }} of ${{ effect }}$. Summed from the
  bottom of the graph upwards, each such table gives 1 and drops out. That leaves

  $$P({{ effect }}) = \sum_{ {{ join(above, ",") }} } {{ join(product.split("|"), "\mid") }}$$

  For the second part, keep ${{ cause }}$ and sum over the other ancestors. That gives
  $P({{ cause }}, {{ effect }})$, which is then normalised:

  $$P({{ cause }} \mid {{ effect }}) = \alpha \sum_{ {{ join(between_them, ",") }} } {{ join(product.split("|"), "\mid") }}$$

  Here $\alpha$ is $1 / P({{ effect }})$, one over the answer to the first part.
