format: 1
title: The satellite's elimination, one sum at a time
difficulty: hard
order: 110

params:
  edges: network_edges(satellite())
  causes: shuffle("BS")
  cause: causes[0]
  other: causes[1]
  asked: >
    event({cause: flip()})
  failure: >
    event({"E": flip()})
  evidence: >
    {name: flip() for name in pick(["D", "C", "DC", "DC"])}
  seen: event(evidence)
  effects: >
    join([f"P({event({name: evidence[name]})} | E)" for name in evidence], " ")

statement: |
  In the satellite's network, battery failure $B$ and solar panel failure $S$ cause electrical
  failure $E$, which causes trajectory deviation $D$ and communication loss $C$.

  {{ dag(edges, given=list(evidence), query=[cause]) }}

  Find $P({{ asked }} \mid {{ seen }})$ by variable elimination. Each step multiplies the factors that
  mention one variable, and sums that variable out. Here each new factor is itself a conditional
  probability.

parts:
  first:
    ask: Eliminate ${{ other }}$. Write an entry of the new factor, $P({{ failure }} \mid {{ asked }})$.
    kind: derivation
    names: [B, S, E, D, C]
    graph: edges
    of: P({{ failure }} | {{ asked }})
    using: tables
    answer: sum_{{ other }} P({{ other }}) P({{ failure }} | {{ asked }}, {{ other }})
    hints: Two tables mention ${{ other }}$. Which are they?
    mistakes:
      own_table_left_out: sum_{{ other }} P({{ failure }} | {{ asked }}, {{ other }})
        => This looks as if the table of ${{ other }}$ itself was left out. It weights the two cases.
      prior_included: sum_{{ other }} P({{ asked }}) P({{ other }}) P({{ failure }} | {{ asked }}, {{ other }})
        => This looks like $P({{ failure }}, {{ asked }})$. The table of ${{ cause }}$ does not mention ${{ other }}$, so it waits for a
        later step.

  second:
    ask: Eliminate $E$. Write an entry of the new factor, $P({{ seen }} \mid {{ asked }})$.
    kind: derivation
    names: [B, S, E, D, C]
    graph: edges
    of: P({{ seen }} | {{ asked }})
    using:
      - P({{ cause }})
      - P(E | {{ cause }})
      - P(D | E)
      - P(C | E)
    answer: sum_E P(E | {{ asked }}) {{ effects }}
    hints: The factor from the first step mentions $E$, and so does the table of each observed effect.
    mistakes:
      new_factor_overlooked: sum_E {{ effects }} => This looks as if the factor from the first step was left out. It mentions $E$ too.
      not_summed_out: P(E | {{ asked }}) {{ effects }} => This looks like the product before $E$ is summed out.
      summed_before_multiplying: >
        {{ join([f"(sum_E P(E | {asked}) P({event({name: evidence[name]})} | E))" for name in evidence], " ") }} when len(evidence) == 2
        => This looks as if $E$ was summed out for each effect separately. Both effects have the same $E$, so they belong in one sum.

  last:
    ask: Finish. Write $P({{ asked }} \mid {{ seen }})$ in terms of the factors that are left.
    kind: derivation
    names: [B, S, E, D, C]
    graph: edges
    of: P({{ asked }} | {{ seen }})
    using:
      - P({{ cause }})
      - P({{ seen }} | {{ cause }})
    answer: α P({{ asked }}) P({{ seen }} | {{ asked }})
    hints: Multiply the two factors. Does the product sum to 1 over ${{ cause }}$?
    mistakes:
      forgot_to_normalise: P({{ asked }}) P({{ seen }} | {{ asked }})
        => This looks like $P({{ asked }}, {{ seen }})$. The last step is to normalise it.
      prior_left_out: α P({{ seen }} | {{ asked }}) => This looks as if the table of ${{ cause }}$ was never multiplied in.

solution: |
  Two tables mention ${{ other }}$. Multiply them and sum it out:

  $$P({{ failure }} \mid {{ asked }}) = \sum_{{ other }} P({{ other }})\,P({{ failure }} \mid {{ asked }}, {{ other }})$$

  This new factor replaces both. It mentions $E$, and so does the table of each observed effect:

  $$P({{ seen }} \mid {{ asked }}) = \sum_E P(E \mid {{ asked }})\,{{ join(effects.split("|"), "\mid") }}$$

  {{ "" if len(evidence) == 2 else "The table of the effect that is not observed sums to 1, so it drops out." }}
  Only factors over ${{ cause }}$ are left. Multiply them, and normalise:

  $$P({{ asked }} \mid {{ seen }}) = \alpha\,P({{ asked }})\,P({{ seen }} \mid {{ asked }})$$

  The result is the same as by enumeration. The saving is that each inner sum is worked out once
  and stored, where enumeration repeats its products.
