format: 1
title: Variable elimination along a chain
difficulty: hard
order: 100

stories:
  - {subject: a morning's journey, means: {F: there is a frost, I: the road is icy, J: there is a traffic jam, L: the bus is late}}
  - {subject: a pump, means: {L: its oil leaks, W: its bearing is worn, H: it runs hot, A: its alarm sounds}}
  - {subject: a lake in summer, means: {R: fertiliser runs off the fields, A: algae bloom, O: oxygen runs low, F: fish die}}
  - {subject: an order from a factory, means: {S: a supplier is behind, P: parts run short, H: the line halts, L: the order is late}}

params:
  nodes: list(story.means)
  a: nodes[0]
  b: nodes[1]
  c: nodes[2]
  d: nodes[3]
  net: random_causal_network(zip(nodes[:3], nodes[1:]))
  seen: >
    {d: flip(0.7)}
  # Tables as [parent][child], and the other lists by state, with false first.
  prior: net.tables[a].rows[0]
  b_given: net.tables[b].rows
  c_given: net.tables[c].rows
  likelihood: factor_values(factor_condition(net.factor(d), seen))

statement: |
  This network models {{ story.subject }}. We write ${{ a }}$ for "${{ a }}$ is true" and
  $\neg {{ a }}$ for "${{ a }}$ is false".

  {{ bullets([f"${name}$: {story.means[name]}" for name in nodes]) }}

  {{ dag(net.edges, given=[d], query=[a]) }}

  {{ network_tables(net) }}

  You observe that ${{ d }}$ is {{ "true" if seen[d] else "false" }}. To **eliminate** a variable,
  multiply the factors that mention it and sum it out, without normalising. Eliminate ${{ c }}$ to
  get a factor $\tau_1$ over ${{ b }}$, and then ${{ b }}$ to get a factor $\tau_2$ over ${{ a }}$.

parts:
  first_true:
    ask: What is the value of $\tau_1$ when ${{ b }}$ is true?
    kind: number
    answer: total_probability(c_given[1], likelihood)
    hints:
      - Two tables mention ${{ c }}$, its own and that of ${{ d }}$. In the second, use the observed state.
      - >
        Add $P({{ c }} \mid {{ b }})\,P({{ event(seen) }} \mid {{ c }})$ and the same product for
        $\neg {{ c }}$.
    mistakes:
      one_case_only: c_given[1][1] * likelihood[1] => This looks like the term in which ${{ c }}$ is true. Add the one in which it is false.
      wrong_state_of_the_evidence: 1 - total_probability(c_given[1], likelihood)
        => This looks like the value for the other state of ${{ d }}$.

  first_false:
    ask: What is the value of $\tau_1$ when ${{ b }}$ is false?
    kind: number
    answer: total_probability(c_given[0], likelihood)
    mistakes:
      one_case_only: c_given[0][1] * likelihood[1] => This looks like the term in which ${{ c }}$ is true. Add the one in which it is false.
      factor_taken_to_sum_to_1: 1 - first_true => This looks like 1 minus the other value. A factor's values need not sum to 1.

  second_true:
    ask: What is the value of $\tau_2$ when ${{ a }}$ is true?
    kind: number
    answer: sum(joint_probabilities(b_given[1], [first_false, first_true]))
    hints: The factors that mention ${{ b }}$ are now its own table and $\tau_1$.
    mistakes:
      one_case_only: b_given[1][1] * first_true => This looks like the term in which ${{ b }}$ is true. Add the one in which it is false.
      prior_included: prior[1] * sum(joint_probabilities(b_given[1], [first_false, first_true]))
        => This looks as if $P({{ a }})$ was multiplied in. It does not mention ${{ b }}$, so it is not used until the last step.

  second_false:
    ask: What is the value of $\tau_2$ when ${{ a }}$ is false?
    kind: number
    answer: sum(joint_probabilities(b_given[0], [first_false, first_true]))
    mistakes:
      factor_taken_to_sum_to_1: 1 - second_true => This looks like 1 minus the other value. A factor's values need not sum to 1.
      prior_included: prior[0] * sum(joint_probabilities(b_given[0], [first_false, first_true]))
        => This looks as if $P(\neg {{ a }})$ was multiplied in. It does not mention ${{ b }}$, so it is not used until the last step.

  posterior:
    ask: What is $P({{ a }} \mid {{ event(seen) }})$?
    kind: probability
    answer: update(prior, [second_false, second_true])[1]
    hints: Two factors are left, $\tau_2$ and the table for ${{ a }}$. Multiply them, and normalise.
    mistakes:
      prior_left_out: normalize([second_false, second_true])[1]
        => This looks like $\tau_2$ normalised on its own. The table for ${{ a }}$ is still unused.
      forgot_to_normalise: prior[1] * second_true => This looks like $P({{ a }}, {{ event(seen) }})$. It still has to be normalised.

solution: |
  Eliminating ${{ c }}$ gives $\tau_1$, the probability of the evidence for each state of ${{ b }}$:

  {{ bullets([f"$\tau_1({event({b: state})})$ = {row[1]} × {likelihood[1]} + {row[0]} × {likelihood[0]} = {value}" for state, row, value in zip([yes, no], reversed(c_given), [first_true, first_false])]) }}

  Eliminating ${{ b }}$ reuses those two numbers, which is what saves work over enumeration:

  {{ bullets([f"$\tau_2({event({a: state})})$ = {row[1]} × {first_true} + {row[0]} × {first_false} = {value}" for state, row, value in zip([yes, no], reversed(b_given), [second_true, second_false])]) }}

  Multiply by the prior, which gives {{ prior[1] }} × {{ second_true }} = {{ prior[1] * second_true }}
  and {{ prior[0] }} × {{ second_false }} = {{ prior[0] * second_false }}, and normalise:

  $$P({{ a }} \mid {{ event(seen) }}) = \frac{ {{ prior[1] * second_true }} }{ {{ probability(net, seen) }} }
  {{ equals(posterior) }}$$
