format: 1
title: Explaining away on the satellite
order: 90

params:
  priors: dict(B=between(0.02, 0.12, 0.01), S=between(0.02, 0.12, 0.01))
  electrical: >
    [between(0.01, 0.05, 0.01), between(0.6, 0.85, 0.05), between(0.6, 0.85, 0.05), pick([0.95, 0.98, 0.99])]
  net: binary_network(priors | dict(E=(["B", "S"], electrical)))
  roles: shuffle("BS")
  cause: roles[0]
  rival: roles[1]
  device: dict(B="battery", S="solar panel")
  cases: >
    [{cause: a, rival: b} for a, b in assignments([yes, no], [yes, no])]
  # P(case, E) for both causes, the one asked about, its rival, and neither.
  ways: [probability(net, case | dict(E=yes)) for case in cases]

statement: |
  On a satellite, battery failure $(B)$ and solar panel failure $(S)$ are independent, and either can
  cause electrical failure $(E)$. We write $B$ for "$B$ is true" and $\neg B$ for "$B$ is false".

  {{ dag(net.edges) }}

  {{ network_tables(net) }}

parts:
  failure:
    ask: What is $P(E)$?
    kind: probability
    answer: probability(net, dict(E=yes))
    hints: Weight each row of the table for $E$ by the probability of its states of $B$ and $S$.
    mistakes:
      case_left_out: sum(ways[:3]) => This looks as if the row with neither failure was left out. $E$ can happen then too.
      weights_ignored: sum(electrical) / 4

  suspected:
    ask: The satellite reports an electrical failure. What is $P({{ cause }} \mid E)$?
    kind: probability
    answer: >
      conditional(probability(net, {cause: yes, "E": yes}), failure)
    hints: Of the four terms of $P(E)$, two have ${{ cause }}$ true. What share are they?
    mistakes:
      inverse: >
        probability(net, dict(E=yes), {cause: yes}) => This looks like $P(E \mid {{ cause }})$, which is the other way round.
      forgot_to_normalise: ways[0] + ways[1] => This looks like $P({{ cause }}, E)$. It still has to be divided by $P(E)$.
      hidden_variable_fixed: any_of([ways[1] / failure, ways[1] / (ways[1] + ways[3])])
        => This looks as if ${{ rival }}$ was taken to be false. It is unknown, so sum over it.

  explained:
    ask: A test then shows that the {{ device[rival] }} has failed. What is $P({{ cause }} \mid E, {{ rival }})$?
    kind: probability
    answer: >
      posterior(net, cause, {"E": yes, rival: yes})[yes]
    hints: Only the two terms in which ${{ rival }}$ is true are still possible.
    mistakes:
      explaining_away_overlooked: suspected
        => This looks as if ${{ rival }}$ said nothing about ${{ cause }}$. The two are independent only until their common effect is
        observed.
      back_to_the_prior: priors[cause]
        => This looks like the prior, as if ${{ rival }}$ explained $E$ completely. $E$ is still somewhat likelier with both failures than
        with one.
      wrong_denominator: ways[0] / failure => This looks like $P(B, S \mid E)$. Divide by the probability of all the evidence.

  cleared:
    ask: Suppose instead that the test shows the {{ device[rival] }} to be working. What is $P({{ cause }} \mid E, \neg {{ rival }})$?
    kind: probability
    answer: >
      posterior(net, cause, {"E": yes, rival: no})[yes]
    hints: Now keep the two terms in which ${{ rival }}$ is false.
    mistakes:
      explaining_away_overlooked: suspected
        => This looks as if the test changed nothing. Ruling out one cause makes the other more probable.
      no_other_explanation: 1 => This looks as if ${{ cause }}$ were the only explanation left. $E$ can happen with neither.
      complement: 1 - explained => This looks like 1 minus the last answer. Probabilities given different evidence need not sum to 1.

solution: |
  An electrical failure can come about in four ways.

  {{ table(["Case", "Three factors", "Product"], [[f"${event(case)}$", join(chain_rule_terms(net, case | dict(E=yes)).values(), " × "), way] for case, way in zip(cases, ways)]) }}

  They sum to $P(E) = {{ failure }}$. Each posterior is the share that has ${{ cause }}$ true, among
  the ways that fit the evidence:

  $$P({{ cause }} \mid E) = \frac{ {{ ways[0] + ways[1] }} }{ {{ failure }} } {{ equals(suspected) }}$$

  $$P({{ cause }} \mid E, {{ rival }}) = \frac{ {{ ways[0] }} }{ {{ ways[0] + ways[2] }} } {{ equals(explained) }}$$

  $$P({{ cause }} \mid E, \neg {{ rival }}) = \frac{ {{ ways[1] }} }{ {{ ways[1] + ways[3] }} } {{ equals(cleared) }}$$

  Once $E$ is observed, each of its causes is evidence about the other.

  {{ dag(net.edges, given=["E"], query=[cause], path=["B", "E", "S"]) }}

  So a failed {{ device[rival] }} **explains away** the electrical failure, and most of the suspicion
  leaves the {{ device[cause] }}. A working one adds to it.

explore: satellite(battery=priors.B, solar=priors.S, deviation="", loss="", ask=cause, E="true")
