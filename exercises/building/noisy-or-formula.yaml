format: 1
title: The formula of a noisy-OR
order: 80

stories:
  - {effect: fever, causes: [a cold, flu, malaria, an ear infection]}
  - {effect: an outage, causes: [a power cut, a disk failure, a bad update, a cut cable]}
  - {effect: a late train, causes: [a signal fault, snow, a missing driver, track works]}
  - {effect: a wilted plant, causes: [drought, frost, root rot, aphids]}

params:
  present: sorted(sample([1, 2, 3, 4], between(2, 3)))
  absent: >
    [i for i in [1, 2, 3, 4] if i not in present]
  all_fail: join([f"q_{i}" for i in present], " ")
  leak: pick([0.01, 0.02, 0.05, 0.1])

statement: |
  A noisy-OR models {{ story.effect }} ($E$) with four causes:
  {{ words([f"{cause} $(C_{i})$" for i, cause in enumerate(story.causes, 1)]) }}.

  A cause $C_i$ that is present fails to bring about $E$ with probability $q_i$, its **inhibition**
  probability. The causes fail independently, and $E$ happens unless all that are present fail.

parts:
  some:
    ask: >
      {{ words([f"$C_{i}$" for i in present]) }} are present, and the rest are absent. Write the
      probability of $E$.
    kind: formula
    symbols: {q_1: probability, q_2: probability, q_3: probability, q_4: probability}
    answer: 1 - {{ all_fail }}
    hints: It is easier to find the probability that $E$ does not happen.
    mistakes:
      complement: >
        {{ all_fail }} => This looks like the probability that $E$ does not happen.
      all_causes_taken_as_needed: >
        {{ join([f"(1 - q_{i})" for i in present], " ") }} => This looks like the probability that every cause succeeds. One is enough.
      chances_added: >
        {{ join([f"(1 - q_{i})" for i in present], " + ") }}
        => This looks as if the causes' chances were added, which counts twice the cases where two succeed.
      inhibition_taken_as_activation: 1 - {{ join([f"(1 - q_{i})" for i in present], " ") }}
        => This looks as if $q_i$ was taken for the chance that a cause succeeds. It is the chance that it fails.
      absent_cause_counted: 1 - q_1 q_2 q_3 q_4
        => This looks as if the absent causes were included. They cannot bring about $E$, so they add no factor.

  leaky:
    ask: >
      In a second model, $E$ also has a **leak**: with no cause present, it happens with probability
      {{ leak }}. There are many causes, all with the same inhibition probability $q$, and $n$ of them are
      present. Write the probability of $E$.
    kind: formula
    symbols: {q: probability, n: count}
    answer: 1 - {{ 1 - leak }} q^n
    hints: Treat the leak as one more cause, which is always present. How likely is it to fail?
    mistakes:
      leak_forgotten: 1 - q^n => This looks like the model without a leak.
      leak_added: 1 - q^n + {{ leak }}
        => This looks as if the leak was added on, which can give more than 1. It matters only when every cause fails.
      leak_taken_as_inhibition: 1 - {{ leak }} q^n
        => This looks as if {{ leak }} was taken for the chance that the leak fails. It is the chance that it succeeds.
      leak_counted_twice: 1 - ({{ 1 - leak }} q)^n => This looks as if each cause had a leak of its own. There is only one.

solution: |
  $E$ stays away only if every cause that is present fails. They fail independently, so the
  probabilities multiply, and the probability of $E$ is

  $$1 - {{ join([f"q_{i}" for i in present], "\,") }}$$

  {{ words([f"$C_{i}$" for i in absent]) }} {{ plural(len(absent), "is absent and adds", "are absent and add") }} no factor.

  The leak is a cause that is always present, and fails with probability $1 - {{ leak }}$. With $n$
  other causes, the probability of $E$ is

  $$1 - {{ 1 - leak }}\,q^n$$

  At $n = 0$ this is {{ leak }}, as it should be. Each further cause brings it closer to 1.
