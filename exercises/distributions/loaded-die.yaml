title: A loaded die
topic: distributions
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
    hints:
      - How much probability is left for the other faces, and how many of them share it?
    mistakes:
      shared_among_all_faces:
        answer: (1 - p) / sides
        say: This looks as if the rest was shared among all the faces, the loaded one too.
      fair_die:
        answer: 1 / sides
        say: This looks like a fair die. What the loaded face gains, the others must lose.
      not_shared:
        answer: 1 - p
        say: This looks like the probability of all the other faces together.

  at_most:
    ask: The cumulative distribution function is $F(x) = P(X \le x)$. What is $F({{ limit }})$?
    kind: probability
    answer: disjoint_union([p if k == face else other for k in range(1, limit + 1)])
    hints:
      - Add the probabilities of the faces from 1 to {{ limit }}. Is the loaded face among them?
    mistakes:
      end_left_out:
        answer: sum([p if k == face else other for k in range(1, limit)])
        say: This looks like $P(X < {{ limit }})$. The CDF includes {{ limit }} itself.
      loaded_face_overlooked:
        when: face <= limit
        answer: limit * other
        say: This looks as if the loaded face was counted like any other.
      fair_die:
        answer: limit / sides
        say: This looks like the CDF of a fair die.

  free:
    ask: >
      Another die with {{ sides }} faces may be loaded in any way at all. How many free parameters
      does its mass function have? Do not count any probability that the others determine.
    kind: count
    answer: mass_parameters(sides)
    hints:
      - If you were told the probabilities one by one, when could you work out the rest?
    mistakes:
      every_face:
        answer: sides
        say: This looks like one for every face. The probabilities must also sum to 1.
      one_loaded_face:
        answer: 1
        say: This looks like the first die. On this one, no two faces need be equally likely.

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

explore:
  page: distributions
  p: p
  face: face
  sides: sides
  at: limit
