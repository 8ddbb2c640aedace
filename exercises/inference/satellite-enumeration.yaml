format: 1
title: Diagnosing the satellite by enumeration
difficulty: hard
order: 70

params:
  priors: dict(zip("BS", sample([0.05, 0.1, 0.15, 0.2, 0.25], 2)))
  electrical: >
    [pick([0.02, 0.05, 0.1]), *sample([0.5, 0.6, 0.7, 0.8], 2), pick([0.95, 0.99])]
  deviation: >
    [pick([0.1, 0.2, 0.3]), pick([0.7, 0.8, 0.9])]
  loss: >
    [pick([0.1, 0.2, 0.3]), pick([0.7, 0.8, 0.9])]
  net: binary_network(priors | dict(E=(["B", "S"], electrical), D=(["E"], deviation), C=(["E"], loss)))
  cause: pick("BS")
  other: >
    "S" if cause == "B" else "B"
  seen: dict(zip("DC", pick([(yes, yes), (yes, no), (no, yes)], weights=[3, 1, 1])))
  failed: >
    {cause: yes} | seen
  working: >
    {cause: no} | seen
  # The chance of the evidence when E is false and when it is true, and of E without the cause.
  signs: >
    [probability(net, seen, dict(E=state)) for state in [no, yes]]
  spared: >
    probability(net, dict(E=yes), {cause: no})
  rows: >
    [probability(net, dict(E=yes), {cause: yes, other: state}) for state in [yes, no]]

statement: |
  On a satellite, battery failure $(B)$ or solar panel failure $(S)$ can cause electrical failure
  $(E)$, which can cause trajectory deviation $(D)$ and communication loss $(C)$. We write $B$ for
  "$B$ is true" and $\neg B$ for "$B$ is false".

  {{ dag(net.edges, given=list(seen), query=[cause]) }}

  {{ network_tables(net) }}

  The satellite is {{ "off" if seen.D else "on" }} course, and communication is
  {{ "lost" if seen.C else "working" }}. Nothing else is observed.

  Enumeration sums the joint probability over the hidden variables, ${{ other }}$ and $E$. It takes
  less work if each factor is moved out of the sums that it does not depend on:

  $$P({{ event(failed) }}) = P({{ cause }}) \sum_e P({{ event(dict(D=seen.D)) }} \mid e)\,P({{ event(dict(C=seen.C)) }} \mid e)
  \sum_{{ other.lower() }} P({{ other.lower() }})\,P(e \mid {{ cause }}, {{ other.lower() }})$$

parts:
  inner:
    ask: When $E$ is true, the inner sum is $P(E \mid {{ cause }})$. What is it?
    kind: probability
    answer: total_probability([priors[other], 1 - priors[other]], rows)
    hints: Two rows of the table for $E$ have ${{ cause }}$ true. Weight each by the probability of its state of ${{ other }}$.
    mistakes:
      weights_ignored: sum(rows) / 2
        => This looks like the plain average of two rows. Weight each by the probability of its state of ${{ other }}$.
      hidden_variable_fixed: any_of([rows[1], rows[1] * (1 - priors[other])])
        => This looks as if ${{ other }}$ was taken to be false. It is hidden, so sum over both its states.

  with_failure:
    ask: What is $P({{ event(failed) }})$?
    kind: probability
    answer: priors[cause] * total_probability([1 - inner, inner], signs)
    hints: The outer sum has two terms. When $E$ is false, the inner sum is 1 minus your first answer.
    mistakes:
      prior_left_out: >
        probability(net, seen, {cause: yes})
        => This looks like $P({{ event(seen) }} \mid {{ cause }})$. The table for ${{ cause }}$ gives a factor too.
      hidden_variable_fixed: >
        any_of([probability(net, failed | fixed) for fixed in [{"E": yes}, {"E": no}, {other: no}]])
        => This looks as if a hidden variable was fixed at one state. Sum over both.
      independence_assumed: >
        priors[cause] * prod([probability(net, {name: seen[name]}, {cause: yes}) for name in seen])
        => This looks as if $D$ and $C$ were taken to be independent given ${{ cause }}$. They are independent only given $E$, so multiply
        their entries before you sum over $E$.

  without_failure:
    ask: The same inner sum gives $P(E \mid \neg {{ cause }}) = {{ spared }}$. What is $P({{ event(working) }})$?
    kind: probability
    answer: probability(net, working)
    hints: The factors for $D$ and $C$ are the ones that you have just used.
    mistakes:
      prior_left_out: >
        probability(net, seen, {cause: no})
        => This looks like $P({{ event(seen) }} \mid \neg {{ cause }})$. Multiply by $P(\neg {{ cause }})$.
      hidden_variable_fixed: >
        any_of([probability(net, working | fixed) for fixed in [{"E": yes}, {"E": no}, {other: no}]])
        => This looks as if a hidden variable was fixed at one state. Sum over both.
      complement: 1 - with_failure => This looks like 1 minus the last answer. The two sum to $P({{ event(seen) }})$, not to 1.

  posterior:
    ask: What is $P({{ cause }} \mid {{ event(seen) }})$?
    kind: probability
    answer: normalize([with_failure, without_failure])[0]
    hints: Your last two answers are the only ways in which the evidence can come about.
    mistakes:
      forgot_to_normalise: with_failure
      odds: with_failure / without_failure => This looks like one case divided by the other. Divide by the sum of the two.
      inverse: >
        probability(net, seen, {cause: yes}) => This looks like $P({{ event(seen) }} \mid {{ cause }})$, which is the other way round.
      evidence_ignored: priors[cause] => This looks like the prior. The evidence should change it.

solution: |
  The inner sum removes ${{ other }}$:

  $$P(E \mid {{ cause }}) = {{ priors[other] }} \times {{ rows[0] }} + {{ 1 - priors[other] }} \times {{ rows[1] }} = {{ inner }}$$

  The factors for $D$ and $C$ depend only on $E$, so multiply them once and use them twice:

  {{ bullets([f"$P({event(seen)} \mid {event(dict(E=state))}) = {join([probability(net, {name: seen[name]}, dict(E=state)) for name in seen], ' × ')} = {signs[int(state)]}$" for state in [yes, no]]) }}

  The outer sum removes $E$, and the prior stands outside it:

  {{ bullets([f"$P({event(known)})$ = {prior} × ({p} × {signs[1]} + {1 - p} × {signs[0]}) = {probability(net, known)}" for known, prior, p in [(failed, priors[cause], inner), (working, 1 - priors[cause], spared)]]) }}

  Normalise the two sums:

  $$\begin{aligned} P({{ cause }} \mid {{ event(seen) }})
  &= \frac{ {{ with_failure }} }{ {{ with_failure + without_failure }} } \\ &{{ equals(posterior) }} \end{aligned}$$

  The evidence has {{ "raised" if posterior > priors[cause] else "lowered" }} it from the prior,
  {{ priors[cause] }}.

explore: satellite(battery=priors.B, solar=priors.S, ask=cause, D="true" if seen.D else "false", C="true" if seen.C else "false")
