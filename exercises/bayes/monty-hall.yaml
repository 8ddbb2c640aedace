format: 1
title: Monty Hall, and the host's habits
order: 120

params:
  doors: shuffle([1, 2, 3])
  mine: doors[0]
  other: doors[1]
  opened: doors[2]
  classic: flip(0.12)
  priors: dict(zip([1, 2, 3], [1 / 3] * 3 if classic else random_distribution(3, least=0.15)))
  habit: 0.5 if classic else pick([0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8])
  # These two lists run over your door, the other closed door and the opened one.
  beliefs: >
    [priors[door] for door in doors]
  likelihoods: list((habit, 1, 0))

statement: |
  In a game show, a prize is behind one of three doors, with these probabilities.

  {{ table(["Door", 1, 2, 3], [["Probability", *priors.values()]]) }}

  You choose door {{ mine }}. The host knows where the prize is, and always opens another door that
  has nothing behind it. When both other doors are empty, the host opens door {{ opened }} with
  probability {{ habit }}, and otherwise door {{ other }}.

parts:
  evidence:
    ask: What is the probability that the host opens door {{ opened }}?
    kind: probability
    answer: total_probability(beliefs, likelihoods)
    hints:
      - For each place where the prize may be, how likely is the host to open door {{ opened }}?
      - If the prize is behind door {{ other }}, the host has no choice.
    mistakes:
      reporting_ignored: 1 - priors[opened]
        => This looks like the probability that door {{ opened }} is empty. The host does not always open it when it is.
      one_case_only: any_of([priors[mine] * habit, priors[other]])
        => This looks like one of the two ways in which the host can come to open that door. Add the other.

  switch:
    ask: The host opens door {{ opened }}. What is the probability that the prize is behind door {{ other }}?
    kind: probability
    answer: bayes(priors[other], 1, evidence)
    hints: Condition on what you saw, which is the host's choice, and not just on the door being empty.
    mistakes:
      reporting_ignored: normalize(beliefs[:2])[1]
        => This looks as if door {{ opened }} was simply crossed out. How likely the host was to open it depends on where the prize is.
      own_door_unchanged: 1 - priors[mine] when not classic
        => This looks as if your own door kept its prior. That happens only if the host's choice is as likely with the prize there as
        without.

  accident:
    ask: >
      Suppose instead that there is no host. A draught blows one of the other two doors open at
      random. It is door {{ opened }}, and it happens to be empty. What is the probability now that
      the prize is behind door {{ other }}?
    kind: probability
    answer: update(beliefs, [0.5, 0.5, 0])[1]
    hints: The draught does not know where the prize is. Work out the three likelihoods again.
    mistakes:
      reporting_ignored: update(beliefs, likelihoods)[1]
        => This looks as if the door had been opened by someone who avoids the prize. The draught could have revealed it.
      forgot_to_normalise: any_of([priors[other], priors[other] / 2])
        => This looks as if the probabilities were not scaled to sum to 1 after door {{ opened }} was ruled out.

solution: |
  The likelihood is the probability of what you saw, for each place where the prize may be.

  {{ table(["Prize behind", "Prior", "The host opens it", "The draught shows it empty"], [[f"door {door}", p, q, r] for door, p, q, r in zip(doors, beliefs, likelihoods, [0.5, 0.5, 0])], caption=f"What happens to door {opened}") }}

  The host opens door {{ opened }} with probability
  ${{ priors[mine] }} \times {{ habit }} + {{ priors[other] }} \times 1 = {{ evidence }}$, so door {{ other }} has the posterior

  $${{ priors[other] }} \div {{ evidence }} {{ working(switch) }}$$

  With the draught, both closed doors have the same likelihood, so they keep the ratio of their priors:

  $${{ priors[other] }} \div \left( {{ priors[mine] }} + {{ priors[other] }} \right) {{ working(accident) }}$$

  You see the same empty door in both cases. The answers differ because of how it came to be opened.
