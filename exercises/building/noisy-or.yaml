format: 1
title: A noisy-OR
order: 60

stories:
  - {effect: a fever, causes: [flu, a cold, an ear infection]}
  - {effect: a late train, causes: [a signal fault, a frozen switch, a staff shortage]}
  - {effect: a server crash, causes: [a memory leak, a full disk, a traffic spike]}
  - {effect: a wilted plant, causes: [drought, root rot, frost]}
  - {effect: a false fire alarm, causes: [burnt toast, steam, dust]}

params:
  names: list("ABC")
  q: [n / 20 for n in sample(range(3, 18), 3)]
  absent: between(0, 2)
  active: [n != absent for n in range(3)]
  present: >
    [q[n] for n in range(3) if active[n]]
  many: between(5, 16)

statement: |
  In a noisy-OR model, {{ story.effect }} $(E)$ has three possible causes and no others. A cause that
  is present brings about $E$ unless it is inhibited, and causes are inhibited independently. The
  **inhibition probability** is the chance that a cause, when present, fails to bring about $E$.

  {{ table(["Cause", "Inhibition probability"], [[f"{name}: {cause}", p] for cause, name, p in zip(story.causes, names, q)]) }}

  All the variables are true or false, and $\neg A$ means that $A$ is absent.

parts:
  two:
    ask: What is $P(E \mid {{ event(dict(zip(names, active))) }})$?
    kind: probability
    answer: noisy_or(q, active)
    hints:
      - $E$ stays false only if every cause that is present is inhibited.
      - An absent cause plays no part. Multiply the other two inhibitions, and take the complement.
    mistakes:
      complement: prod(present) => This looks like the probability that $E$ does not happen.
      inhibition_taken_as_activation: noisy_or([1 - p for p in q], active)
        => This looks as if the numbers were the chances of bringing about $E$. Each is the chance that its cause fails to do so.
      all_causes_taken_as_needed: prod([1 - p for p in present]) => This looks like the chance that both causes act. One is enough.
      chances_added: sum([1 - p for p in present])
        => This looks as if the causes' chances were added, which counts twice the case where both act.
      absent_cause_counted: any_of([noisy_or(q), noisy_or([*present, 1 - q[absent]])])
        => This looks as if the absent cause gave a factor. It cannot act, so it changes nothing.

  three:
    ask: What is $P(E \mid A, B, C)$?
    kind: probability
    answer: noisy_or([1 - two, q[absent]])
    hints: Now one more cause has to be inhibited for $E$ to stay false.
    mistakes:
      complement: prod(q) => This looks like the probability that $E$ does not happen.
      inhibition_taken_as_activation: noisy_or([1 - p for p in q])
        => This looks as if the numbers were the chances of bringing about $E$. Each is the chance that its cause fails to do so.
      all_causes_taken_as_needed: prod([1 - p for p in q]) => This looks like the chance that all three causes act. One is enough.

  full:
    ask: In a larger model, $E$ has {{ many }} causes. How many free parameters would a full table for $E$ have, without the noisy-OR?
    kind: count
    answer: cpt_parameters(2, many)
    hints: It has a row for each combination of present and absent causes.
    mistakes:
      every_cell: cpt_entries(2, many) => This looks like two numbers for each row. One follows from the other.
      one_subtracted: joint_parameters(many)
        => This looks like the count for a joint table. Here each row is a distribution of its own, with its own free parameter.
      sizes_added: 2 * many
        => This looks like two rows for each cause. There is a row for each combination of causes, so each further cause doubles the rows.

  compact:
    ask: How many parameters does $E$ need in that larger model if it is a noisy-OR like this one?
    kind: count
    answer: noisy_or_parameters(many)
    hints: How many numbers did it take to fill any row of the table for three causes?
    mistakes:
      leak_counted: noisy_or_parameters(many, leak=yes) => This looks as if there were a leak. Here $E$ cannot happen without a cause.
      two_for_each_cause: 2 * many => This looks like two numbers for each cause. An absent cause needs none.

solution: |
  $E$ fails to happen only if every cause that is present is inhibited, so

  $$\begin{aligned} P(E \mid {{ event(dict(zip(names, active))) }}) &= 1 - {{ join(present, " \times ") }} \\ &= {{ two }} \end{aligned}$$

  $$\begin{aligned} P(E \mid A, B, C) &= 1 - {{ prod(present) }} \times {{ q[absent] }} \\ &= {{ three }} \end{aligned}$$

  In the same way, three numbers fill all eight rows of the table:

  {{ cpt_table("E", [yes], {name: [no, yes] for name in names}, [[p] for p in noisy_or_table(q).values()]) }}

  With {{ many }} causes a full table has $2^{ {{ many }} } = {{ full }}$ rows, with one free parameter
  each. The noisy-OR needs only {{ compact }}, one for each cause.

explore: cpt-size(inhibitions=q)
