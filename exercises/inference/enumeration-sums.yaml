format: 1
title: The satellite's enumeration as a sum
order: 60

params:
  edges: network_edges(satellite())
  causes: shuffle("BS")
  cause: causes[0]
  other: causes[1]
  # The values of the cause that is asked about, and of the evidence.
  values: >
    {name: flip() for name in cause + pick(["", other]) + pick(["D", "C", "DC"])}
  evidence: >
    {name: values[name] for name in values if name != cause}
  v: >
    {name: event({name: values.get(name, yes)}) for name in "BSEDC"}
  unseen: [name for name in "DC" if name not in values]
  effects: join([f"P({v[name]} | E)" for name in "DC" if name in values], " ")
  sum_other: >
    "" if other in values else f"sum_{other}"
  failure: f"P(E | {v.B}, {v.S})"

statement: |
  In the satellite's network, battery failure $B$ and solar panel failure $S$ cause electrical
  failure $E$, which causes trajectory deviation $D$ and communication loss $C$.

  {{ dag(edges, given=list(evidence), query=[cause]) }}

  You observe ${{ event(evidence) }}$. The network's tables are the probabilities of each variable
  given its parents. No numbers are needed.

parts:
  joint:
    ask: Write $P({{ event(values) }})$ using only the network's tables.
    kind: derivation
    names: [B, S, E, D, C]
    graph: edges
    of: P({{ event(values) }})
    using: tables
    normalise: no
    answer: >
      {{ sum_other }} sum_E P({{ v[cause] }}) P({{ v[other] }}) {{ failure }} {{ effects }}
    hints:
      - Write the whole joint distribution as a product, with one table for each variable.
      - Put in the values that the question fixes, and sum over every other variable.
    mistakes:
      hidden_variable_fixed: >
        {{ sum_other }} P({{ v[cause] }}) P({{ v[other] }}) {{ failure }} {{ effects }}
        => This looks as if $E$ was taken to be true. It is not observed, so add up both of its values.
      own_table_left_out: >
        {{ sum_other }} sum_E P({{ v[cause] }}) {{ failure }} {{ effects }}
        => This looks as if the table of ${{ other }}$ was left out of the product.
      prior_left_out: >
        {{ sum_other }} sum_E P({{ v[other] }}) {{ failure }} {{ effects }}
        => This looks like the probability of the evidence given ${{ v[cause] }}$. The prior is missing.

  posterior:
    ask: Write $P({{ v[cause] }} \mid {{ event(evidence) }})$ using only the network's tables.
    kind: derivation
    names: [B, S, E, D, C]
    graph: edges
    of: P({{ v[cause] }} | {{ event(evidence) }})
    using: tables
    answer: α {{ sum_other }} sum_E P({{ v[cause] }}) P({{ v[other] }}) {{ failure }} {{ effects }}
    hints: The posterior is proportional to the joint probability. What makes it sum to 1 over ${{ cause }}$?
    mistakes:
      forgot_to_normalise: >
        {{ sum_other }} sum_E P({{ v[cause] }}) P({{ v[other] }}) {{ failure }} {{ effects }}
        => This looks like the joint probability. Divide it by the same sum taken over ${{ cause }}$ too, or write $\alpha$ in front.
      prior_left_out: α {{ sum_other }} sum_E P({{ v[other] }}) {{ failure }} {{ effects }}
        => This looks as if ${{ cause }}$ was taken to be as likely true as false. The prior is missing.

solution: |
  The joint distribution is the product of the five tables:

  $$P(B)\,P(S)\,P(E \mid B, S)\,P(D \mid E)\,P(C \mid E)$$

  Put in ${{ event(values) }}$, and sum over the other variables.
  {{ f"${unseen[0]}$ is not observed and has no children. Its table sums to 1, so it drops out." if unseen else "" }}
  A factor can move in front of any sum whose variable it does not mention:

  $$P({{ event(values) }}) = P({{ v[cause] }})\,{{ "" if other in values else "\sum_" + other }} P({{ v[other] }})
  \sum_E P(E \mid {{ v.B }}, {{ v.S }})\,{{ join(effects.split("|"), "\mid") }}$$

  The posterior is this divided by $P({{ event(evidence) }})$, which is the same expression added up over both
  values of ${{ cause }}$. Writing $\alpha$ for one over that total,

  $$P({{ v[cause] }} \mid {{ event(evidence) }}) = \alpha\,P({{ event(values) }})$$
