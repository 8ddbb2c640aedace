title: Diagnosing the satellite by enumeration
topic: inference
difficulty: hard
order: 20

params:
  priors: dict(zip("BS", sample([0.04, 0.05, 0.08, 0.1, 0.15, 0.2], 2)))
  electrical: >
    [pick([0.02, 0.05, 0.1]), *sample([0.5, 0.6, 0.7, 0.8], 2), pick([0.95, 0.99])]
  deviation: >
    [pick([0.1, 0.2, 0.3]), pick([0.7, 0.8, 0.9])]
  loss: >
    [pick([0.1, 0.2, 0.3]), pick([0.7, 0.8, 0.9])]
  net: >
    binary_network(priors | dict(E=(["B", "S"], electrical), D=(["E"], deviation), C=(["E"], loss)))
  cause: pick("BS")
  other: >
    "S" if cause == "B" else "B"
  seen: dict(zip("DC", pick([(yes, yes), (yes, no), (no, yes)], weights=[3, 1, 1])))
  failed: >
    {cause: yes} | seen
  working: >
    {cause: no} | seen

statement: |
  On a satellite, battery failure $(B)$ or solar panel failure $(S)$ can cause electrical failure
  $(E)$, which can cause trajectory deviation $(D)$ and communication loss $(C)$. We write $B$ for
  "$B$ is true" and $\neg B$ for "$B$ is false".

  {{ dag(net.edges, given=list(seen), query=[cause]) }}

  {{ network_tables(net) }}

  The satellite is {{ "off" if seen.D else "on" }} course, and communication is
  {{ "lost" if seen.C else "working" }}. Nothing else is observed.

parts:
  with_failure:
    ask: What is $P({{ event(failed) }})$?
    kind: probability
    answer: probability(net, failed)
    hints:
      - The variables ${{ other }}$ and $E$ are hidden, so four full assignments agree with this one.
      - For each of them, multiply one number from each of the five tables. Then add the four.
    mistakes:
      prior_left_out:
        answer: >
          probability(net, seen, {cause: yes})
        say: This looks like $P({{ event(seen) }} \mid {{ cause }})$. The table for ${{ cause }}$ gives a factor too.
      hidden_variable_fixed:
        answer: >
          any_of([probability(net, failed | fixed) for fixed in [{"E": yes}, {"E": no}, {other: no}]])
        say: This looks as if a hidden variable was fixed at one state. Sum over both.
      symptoms_taken_as_independent:
        answer: >
          priors[cause] * prod([probability(net, {name: seen[name]}, {cause: yes}) for name in seen])
        say: >
          This looks as if $D$ and $C$ were taken to be independent given ${{ cause }}$. They are so
          only given $E$: multiply their entries before you sum over it.

  without_failure:
    ask: What is $P({{ event(working) }})$?
    kind: probability
    answer: probability(net, working)
    hints:
      - Do the same again, with the rows for $\neg {{ cause }}$.
    mistakes:
      prior_left_out:
        answer: >
          probability(net, seen, {cause: no})
        say: This looks like $P({{ event(seen) }} \mid \neg {{ cause }})$. Multiply by $P(\neg {{ cause }})$.
      hidden_variable_fixed:
        answer: >
          any_of([probability(net, working | fixed) for fixed in [{"E": yes}, {"E": no}, {other: no}]])
        say: This looks as if a hidden variable was fixed at one state. Sum over both.
      complement:
        answer: 1 - with_failure
        say: This looks like 1 minus the first answer. The two sum to $P({{ event(seen) }})$, not to 1.

  posterior:
    ask: What is $P({{ cause }} \mid {{ event(seen) }})$?
    kind: probability
    answer: normalize([with_failure, without_failure])[0]
    hints:
      - Your two answers are the only ways in which the evidence can come about.
    mistakes:
      forgot_to_normalise:
        answer: with_failure
        say: This looks like the joint probability. Divide it by the probability of the evidence.
      odds:
        answer: with_failure / without_failure
        say: This looks like the odds. Divide by the sum of the two cases.
      inverse:
        answer: >
          probability(net, seen, {cause: yes})
        say: This looks like $P({{ event(seen) }} \mid {{ cause }})$, which is the other way round.
      prior:
        answer: priors[cause]
        say: This looks like the prior. The evidence should change it.

solution: |
  Every full assignment has the probability $P(B)$ $P(S)$ $P(E \mid B, S)$ $P(D \mid E)$
  $P(C \mid E)$. With the evidence fixed at ${{ event(seen) }}$, there are four for each state of
  ${{ cause }}$.

  {{ figures([table(["Case", "Five factors", "Product"], [[f"${event({name: world[name] for name in 'BSE'})}$", join(chain_rule_terms(net, world).values(), " × "), probability(net, world)] for world in completions(net, known)], f"Sum: $P({event(known)}) = {text(probability(net, known))}$") for known in [failed, working]]) }}

  Normalise the two sums:

  $$\begin{aligned} P({{ cause }} \mid {{ event(seen) }})
  &= \frac{ {{ with_failure }} }{ {{ with_failure + without_failure }} } \\ &{{ equals(posterior) }} \end{aligned}$$

  The evidence has {{ "raised" if posterior > priors[cause] else "lowered" }} it from the prior,
  {{ priors[cause] }}.

explore:
  page: satellite
  battery: priors.B
  solar: priors.S
  electrical: electrical
  deviation: deviation
  loss: loss
  D: >
    "true" if seen.D else "false"
  C: >
    "true" if seen.C else "false"
