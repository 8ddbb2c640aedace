format: 1
title: What one sign says about another
order: 50

params:
  priors: dict(B=between(0.01, 0.1, 0.01), S=between(0.02, 0.1, 0.02))
  electrical: list((pick([0.05, 0.1, 0.15]), *sample([0.8, 0.9, 0.95], 2), 0.99))
  deviation: list((between(0.04, 0.2, 0.02), pick([0.7, 0.8, 0.9, 0.97])))
  loss: list((between(0.02, 0.2, 0.02), pick([0.7, 0.8, 0.9, 0.99])))
  net: binary_network(priors | dict(E=(["B", "S"], electrical), D=(["E"], deviation), C=(["E"], loss)))
  failure: probability(net, dict(E=yes))

statement: |
  On a satellite, battery failure $(B)$ or solar panel failure $(S)$ can cause electrical failure
  $(E)$, which can cause trajectory deviation $(D)$ and communication loss $(C)$. We write $E$ for
  "$E$ is true" and $\neg E$ for "$E$ is false".

  {{ dag(net.edges) }}

  {{ network_tables(net) }}

  Summing out $B$ and $S$ gives $P(E) = {{ failure }}$.

parts:
  evidence:
    ask: What is $P(D)$?
    kind: probability
    answer: total_probability([1 - failure, failure], deviation)
    hints: Split by the state of $E$. You no longer need $B$ and $S$.
    diagnose: yes

  cause:
    ask: The satellite is off course, and nothing else is known. What is $P(E \mid D)$?
    kind: probability
    answer: bayes(failure, deviation[1], evidence)
    hints: This goes against the arrow, so use Bayes' theorem.
    mistakes:
      inverse: deviation[1] => This looks like $P(D \mid E)$. The question asks for $P(E \mid D)$.
      forgot_to_normalise: failure * deviation[1] => This looks like $P(D, E)$. It still has to be divided by $P(D)$.

  other_sign:
    ask: What is $P(C \mid D)$?
    kind: probability
    answer: total_probability([1 - cause, cause], loss)
    hints:
      - Split by the state of $E$ again, with the weights that hold now that $D$ is known.
      - Once $E$ is fixed, $D$ says nothing more about $C$.
    mistakes:
      independence_assumed: probability(net, dict(C=yes))
        => This looks like $P(C)$. No arrow joins $D$ and $C$, but $D$ is evidence about their common cause.
      one_case_only: any_of([cause * loss[1], loss[1]])
        => This looks like the case in which $E$ is true alone. $E$ is not certain, so weight both of its states.

solution: |
  $B$ and $S$ act only through $E$, so two cases are enough:

  $P(D)$ = {{ failure }} × {{ deviation[1] }} + {{ 1 - failure }} × {{ deviation[0] }} = {{ evidence }}

  Bayes' theorem carries the evidence up to the cause:

  $$P(E \mid D) = \frac{ {{ failure }} \times {{ deviation[1] }} }{ {{ evidence }} } {{ equals(cause) }}$$

  Total probability carries it down to the other effect, since $P(C \mid e, D) = P(C \mid e)$:

  $P(C \mid D)$ ≈ {{ rounded(cause) }} × {{ loss[1] }} + {{ rounded(1 - cause) }} × {{ loss[0] }} {{ equals(other_sign) }}

  That is well above $P(C) {{ equals(probability(net, dict(C=yes))) }}$, though neither sign causes the other.

explore: satellite(battery=priors.B, solar=priors.S, ask="C", D="true")
