format: 1
title: A noisy-OR with a leak
difficulty: hard
order: 70

stories:
  - {effect: a cough, causes: [a cold, asthma, hay fever]}
  - {effect: a dropped call, causes: [a weak signal, a busy mast, a low battery]}
  - {effect: a cracked tile, causes: [a hot kiln, damp clay, a thick glaze]}
  - {effect: a delayed flight, causes: [fog, a late crew, a technical fault]}

params:
  q: [n / 20 for n in sample(range(3, 17), 3)]
  leak: pick([0.05, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25])
  alone: between(0, 1)
  row: dict(A=alone == 0, B=alone == 1, C=no)
  measured: noisy_or([q[2]], leak=leak)
  many: between(4, 30)

require: # so that each number can be told from the others in an answer
  - distinct([*q, leak, 1 - leak])

statement: |
  In a noisy-OR model, {{ story.effect }} $(E)$ has three named causes: {{ story.causes[0] }} $(A)$,
  {{ story.causes[1] }} $(B)$ and {{ story.causes[2] }} $(C)$. Each is present or absent, and
  $\neg A$ means that $A$ is absent.

  A cause that is present brings about $E$ unless it is inhibited. The **inhibition probability** is
  {{ q[0] }} for $A$ and {{ q[1] }} for $B$. There is also a **leak**: whichever causes are present,
  something outside the model brings about $E$ with probability {{ leak }}. The leak and the
  inhibitions are all independent.

parts:
  one:
    ask: What is $P(E \mid {{ event(row) }})$?
    kind: probability
    answer: noisy_or(q, row.values(), leak)
    hints:
      - Treat the leak as one more cause, which is always present.
      - $E$ stays false only if the cause is inhibited and the leak does not act.
    mistakes:
      leak_forgotten: noisy_or(q, row.values()) => This looks as if the leak was left out. It can act when a cause is present too.
      leak_added: noisy_or(q, row.values()) + leak => This looks as if the leak was just added, which counts twice the case where both act.
      leak_taken_as_inhibition: noisy_or([q[alone], leak])
        => This looks as if {{ leak }} were the chance that the leak fails. It is the chance that it acts.
      complement: 1 - noisy_or(q, row.values(), leak) => This looks like the probability that $E$ does not happen.

  two:
    ask: What is $P(E \mid A, B, \neg C)$?
    kind: probability
    answer: noisy_or([1 - one, q[1 - alone]])
    hints: Three things have to fail now for $E$ to stay false.
    mistakes:
      leak_forgotten: noisy_or(q[:2]) => This looks as if the leak was left out. It can act when a cause is present too.
      leak_counted_twice: noisy_or([p * (1 - leak) for p in q[:2]])
        => This looks as if each cause brought a leak of its own. There is only one.
      inhibition_taken_as_activation: noisy_or([1 - p for p in q[:2]], leak=leak)
        => This looks as if the inhibitions were taken as chances of bringing about $E$.

  inhibition:
    ask: Records show that $P(E \mid \neg A, \neg B, C) = {{ measured }}$. What is the inhibition probability of $C$?
    kind: probability
    answer: complement(measured) / complement(leak)
    hints: Write the probability that $E$ stays false in this row as a product, and solve for the unknown.
    mistakes:
      leak_forgotten: 1 - measured
        => This looks as if the leak was left out. In this row, $E$ stays false only if $C$ is inhibited and the leak does not act.
      leak_subtracted: 1 - (measured - leak)
        => This looks as if the leak was subtracted. The chance that $E$ stays false is the inhibition probability times the chance that the
        leak does not act, so divide.
      inhibition_taken_as_activation: 1 - q[2] => This looks like the chance that $C$ acts. Inhibition is the chance that it fails to.

  parameters:
    ask: How many parameters does $E$ need in a model like this one with {{ many }} named causes?
    kind: count
    answer: noisy_or_parameters(many, leak=yes)
    hints: Count the numbers that you would need in order to work out every row.
    mistakes:
      leak_forgotten: noisy_or_parameters(many) => This looks like the inhibition probabilities alone. The leak is a parameter too.
      full_table: cpt_parameters(2, many) => This looks like a full table. A noisy-OR works its rows out from far fewer numbers.

solution: |
  $E$ stays false only if the leak does not act, which has probability {{ 1 - leak }}, and every cause
  that is present is inhibited.

  $$\begin{aligned} P(E \mid {{ event(row) }}) &= 1 - {{ 1 - leak }} \times {{ q[alone] }} \\ &= {{ one }} \end{aligned}$$

  $$\begin{aligned} P(E \mid A, B, \neg C) &= 1 - {{ 1 - one }} \times {{ q[1 - alone] }} \\ &= {{ two }} \end{aligned}$$

  With $C$ alone, $1 - {{ 1 - leak }}\,q = {{ measured }}$, so its inhibition probability is

  $$q = \frac{ {{ 1 - measured }} }{ {{ 1 - leak }} } = {{ inhibition }}$$

  That completes the table, whose first row is the leak:

  {{ cpt_table("E", [yes], {name: [no, yes] for name in row}, [[p] for p in noisy_or_table(q, leak).values()]) }}

  With {{ many }} causes it takes {{ many }} inhibition probabilities and the leak, which makes
  {{ parameters }} parameters.

explore: cpt-size(inhibitions=q[:2])
