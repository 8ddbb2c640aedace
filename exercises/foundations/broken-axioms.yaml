format: 1
title: Which axioms are broken?
difficulty: easy
order: 30

stories:
  - {source: A weather model, about: the weather at noon, outcomes: [sun, cloud, rain, snow]}
  - {source: An image classifier, about: the animal in a photograph, outcomes: [cat, dog, fox, hare]}
  - {source: A traffic model, about: how a commuter travels, outcomes: [bus, car, train, bicycle]}
  - {source: A robot's planner, about: its next move, outcomes: [north, east, south, west]}

params:
  sound: random_distribution(4, step=0.01, least=0.08)
  # Each axiom is broken on its own account, so any of them may fail together.
  moved: sound[0] + between(0.02, 0.15, 0.01) if flip(0.45) else 0
  excess: pick([-0.06, -0.05, -0.04, 0.05, 0.08, 0.1]) if flip(0.45) else 0
  slip: pick([-0.05, 0.04, 0.06, 0.1]) if flip(0.45) else 0
  numbers: dict(zip(story.outcomes, shuffle([sound[0] - moved, sound[1] + moved, sound[2] + excess, sound[3]])))
  pair: sample([name for name in story.outcomes if numbers[name] > 0], 2)
  last: pick([name for name in story.outcomes if name not in pair])
  rest: >
    [numbers[name] for name in story.outcomes if name != last]
  claimed: numbers[pair[0]] + numbers[pair[1]] + slip
  faults: broken_axioms(numbers, [(pair, claimed)])

require:
  - 0 < claimed < 1

statement: |
  {{ story.source }} gives a number to each possibility for {{ story.about }}. Exactly one of these
  four outcomes occurs.

  {{ table(["Outcome", "Number"], numbers.items()) }}

  It also gives {{ claimed }} to the event "{{ pair[0] }} or {{ pair[1] }}". To be probabilities,
  the numbers must obey three axioms:

  - **Non-negativity:** no number is below 0.
  - **Normalisation:** the numbers of all the outcomes sum to 1.
  - **Additivity:** an event's number is the sum of the numbers of its outcomes.

parts:
  either:
    ask: Going by the table, what number does additivity require for "{{ pair[0] }} or {{ pair[1] }}"?
    kind: number
    answer: sum([numbers[name] for name in pair])
    tolerance: exact
    hints: The two outcomes cannot occur together, so nothing is counted twice.
    mistakes:
      multiplied_for_added: prod([numbers[name] for name in pair])
        => This looks like the product of the two numbers. The number for "one or the other" is their sum.
      claim_copied: claimed when slip != 0 => This looks like the number that was claimed for the event. Work it out from the table.

  needed:
    ask: With the other three outcomes as they are, what number does normalisation require for "{{ last }}"?
    kind: number
    answer: 1 - sum(rest)
    tolerance: exact
    hints: Add up the other three, with their signs. How far is the total from 1?
    mistakes:
      sign_lost: 1 - sum([abs(p) for p in rest]) when min(rest) < 0 => This looks as if a minus sign was dropped from the sum.
      total_of_the_others: sum(rest) => This looks like the total of the other three. The fourth must bring that total to 1.

  broken:
    ask: Which axioms do the numbers break, as they were given?
    kind: set
    names:
      non-negativity: non-negativity
      normalization: normalisation
      additivity: additivity
    answer: faults
    weight: 2
    hints:
      - Test each axiom on its own. Any number of them may fail, or none.
      - Compare your first two answers with the numbers that were given.
    mistakes:
      sign_not_checked: set(faults) - {"non-negativity"} when moved != 0
        => This looks as if only the sums were checked. Look at each number on its own too.
      total_not_checked: set(faults) - {"normalization"} when excess != 0 => This looks as if the four outcomes were not added up.
      event_not_checked: set(faults) - {"additivity"} when slip != 0 => This looks as if the event's number was not compared with the table.

solution: |
  **Non-negativity {{ "fails" if moved else "holds" }}.** The least number is
  ${{ min(numbers.values()) }}$.

  **Normalisation {{ "fails" if excess else "holds" }}.** The other three outcomes leave

  $$1 - ({{ join([operand(p) for p in rest], " + ") }}) = {{ needed }}$$

  for "{{ last }}", and it was given ${{ numbers[last] }}$. The four sum to
  {{ sum(numbers.values()) }}.

  **Additivity {{ "fails" if slip else "holds" }}.** The event "{{ pair[0] }} or {{ pair[1] }}"
  needs ${{ numbers[pair[0]] }} + {{ numbers[pair[1]] }} = {{ either }}$, and it was given
  {{ claimed }}.
