format: 1
title: A loaded die
difficulty: easy
order: 20

params:
  sides: pick([4, 6, 8, 10, 12, 16, 20])
  face: between(1, sides)
  p: between(0.3, 0.7, 0.01)
  limit: between(2, sides - 1)
  plain: limit - int(face <= limit)

statement: |
  A die has {{ sides }} faces, numbered from 1 to {{ sides }}. It is loaded so that it shows
  {{ face }} with probability {{ p }}. The other faces are all equally likely. Let $X$ be the number
  that it shows.

parts:
  other:
    ask: What is the probability of any one particular face other than {{ face }}?
    kind: probability
    answer: min(loaded_die(p, face, sides))
    hints: How much probability is left for the other faces, and how many of them share it?
    mistakes:
      shared_among_all_faces: (1 - p) / sides => This looks as if the rest was shared among all the faces, the loaded one too.
      die_taken_to_be_fair: 1 / sides => This looks like a fair die. The other faces share only the probability that the loaded face leaves.
      remainder_not_shared: 1 - p => This looks like the probability of all the other faces together. Share it equally among them.

  at_most:
    ask: The cumulative distribution function is $F(x) = P(X \le x)$. What is $F({{ limit }})$?
    kind: probability
    answer: disjoint_union([p if k == face else other for k in range(1, limit + 1)])
    hints: Add the probabilities of the faces from 1 to {{ limit }}. Is the loaded face among them?
    mistakes:
      end_left_out: sum([p if k == face else other for k in range(1, limit)])
        => This looks like $P(X < {{ limit }})$. The CDF includes {{ limit }} itself.
      loaded_face_overlooked: limit * other when face <= limit => This looks as if the loaded face was counted like any other.
      die_taken_to_be_fair: limit / sides => This looks like the CDF of a fair die. The faces of this one are not all equally likely.

  free:
    ask: >
      Another die with {{ sides }} faces may be loaded in any way at all. How many free parameters
      does its mass function have? Do not count any probability that the others determine.
    kind: count
    answer: mass_parameters(sides)
    hints: If you were told the probabilities one by one, when could you work out the rest?
    mistakes:
      every_cell: sides => This looks like one parameter for every face. The probabilities sum to 1, so the last follows from the others.
      one_parameter_assumed: 1
        => This looks like the count for the first die, where one number fixes all the rest. On this die, each face may have its own
        probability.

solution: |
  The other {{ sides - 1 }} faces share what the loaded face leaves:

  $$\frac{1 - {{ p }} }{ {{ sides - 1 }} } {{ equals(other) }}$$

  {{ bar_chart(dict(enumerate(loaded_die(p, face, sides), 1)), marked=range(1, limit + 1), x_label="face") }}

  $F({{ limit }})$ adds the faces from 1 to {{ limit }}. They are {{ spelled(plain) }} ordinary
  {{ plural(plain, "face") }}{{ " and the loaded one" if face <= limit else "" }}:

  $$F({{ limit }}) = {{ plain }} \times \frac{ {{ 1 - p }} }{ {{ sides - 1 }} }
  {{ f"+ {p}" if face <= limit else "" }} {{ equals(at_most) }}$$

  Any mass function on {{ sides }} faces sums to 1, so the last probability follows from the others.
  That leaves ${{ sides }} - 1 = {{ free }}$ free parameters.

explore: distributions(at=limit)
