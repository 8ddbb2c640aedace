format: 1
title: From a factor to a distribution
difficulty: easy
order: 30

params:
  letters: list(pick(["XYZ", "ABC", "RST", "JKL"]))
  roles: shuffle(letters)
  query: roles[0]
  hidden: roles[1]
  seen: roles[2]
  evidence: >
    {seen: between(0, 1)}
  phi: >
    Factor({name: [0, 1] for name in letters}, [n / 100 for n in sample(range(2, 46), 8)])
  kept: factor_condition(phi, evidence)
  tau: factor_marginalize(kept, hidden)

statement: |
  This factor is proportional to the joint distribution of {{ words([f"${name}$" for name in letters]) }}.

  {{ show_factor(phi) }}

  You observe ${{ event(evidence) }}$. **Condition** the factor on this by keeping only the rows
  that agree with it, with their values unchanged. Then **sum out** ${{ hidden }}$, and call the
  result $\tau({{ query }})$.

parts:
  zero:
    ask: What is $\tau({{ query }} = 0)$?
    kind: number
    answer: factor_values(tau)[0]
    hints:
      - Cross out the four rows that contradict the evidence.
      - Of the rest, add those that have ${{ query }} = 0$.
    mistakes:
      evidence_ignored: phi.marginal(query).values[0] => This looks as if ${{ seen }}$ was summed out too. Drop the rows that contradict it.
      normalised_early: tau.normalize().values[0] => This looks normalised already. Conditioning a factor leaves its values unchanged.

  one:
    ask: What is $\tau({{ query }} = 1)$?
    kind: number
    answer: factor_values(tau)[1]
    mistakes:
      evidence_ignored: phi.marginal(query).values[1] => This looks as if ${{ seen }}$ was summed out too. Drop the rows that contradict it.
      normalised_early: tau.normalize().values[1] => This looks normalised already. Conditioning a factor leaves its values unchanged.
      factor_taken_to_sum_to_1: 1 - zero => This looks like 1 minus the other value. A factor's values need not sum to 1.

  posterior:
    ask: Normalise $\tau$ to get $P({{ query }} \mid {{ event(evidence) }})$.
    kind: distribution
    outcomes: >
      [f"{query} = {state}" for state in [0, 1]]
    answer: normalize([zero, one])
    hints: Scale the two values of $\tau$ by the same amount, so that they sum to 1.
    mistakes:
      forgot_to_normalise: list((zero, one)) => This looks like $\tau$ itself. Divide each value by the total.
      divided_by_whole_table: >
        [value / sum(phi.values) for value in (zero, one)]
        => This looks as if the total of all eight rows was used. Only the rows that agree with the evidence are still possible.

solution: |
  Conditioning on ${{ event(evidence) }}$ keeps four rows:

  {{ show_factor(kept) }}

  Summing out ${{ hidden }}$ adds the rows that share a state of ${{ query }}$:

  {{ bullets([f"$\tau({query} = {state}) = {join(kept.condition({query: state}).values, ' + ')} = {tau.values[state]}$" for state in [0, 1]]) }}

  Their total is {{ zero + one }}, and dividing by it gives

  $$P({{ query }} = 0 \mid {{ event(evidence) }}) = \frac{ {{ zero }} }{ {{ zero + one }} } {{ equals(posterior[0]) }}$$

  $$P({{ query }} = 1 \mid {{ event(evidence) }}) = \frac{ {{ one }} }{ {{ zero + one }} } {{ equals(posterior[1]) }}$$
