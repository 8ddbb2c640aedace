format: 1
title: Everything from the joint distribution
difficulty: easy
order: 50

stories:
  - {R: it rains, T: the traffic is heavy, L: the bus is late}
  - {R: a student revises, T: the test is hard, L: the mark is low}
  - {R: a router restarts, T: a request times out, L: the load is high}
  - {R: a patient has a rash, T: the test is positive, L: the patient has Lyme disease}
  - {R: the river is high, T: the snow is thawing, L: the levee leaks}
  - {R: a road is closed, T: a truck is delayed, L: a shop is low on stock}
  - {R: a film is a remake, T: its trailer is popular, L: it makes a loss}
  - {R: a runner is rested, T: the track is dry, L: the lap is fast}

params:
  roles: shuffle("RTL")
  x: roles[0]
  y: roles[1]
  z: roles[2]
  seen: >
    event({y: flip()})
  joint: f"P({x}, {seen}, {z})"

statement: |
  Write $R$ for "{{ story.R }}", $T$ for "{{ story.T }}" and $L$ for "{{ story.L }}". You know the
  joint distribution $P(L, R, T)$, for all eight combinations of true and false, and nothing else.

  Answer in symbols. Type `~R` for $\neg R$, and `sum_R` for $\sum_R$, the sum over both values of $R$.

parts:
  marginal:
    ask: Write $P({{ x }}, {{ seen }})$ in terms of the joint distribution.
    kind: derivation
    names: [L, R, T]
    of: P({{ x }}, {{ seen }})
    using: P(L, R, T)
    normalise: no
    answer: sum_{{ z }} {{ joint }}
    hints: The question does not mention ${{ z }}$, which may be true or false.
    mistakes:
      one_case_only: >
        {{ joint }} => This looks like only one of the two cases of ${{ z }}$. Add up both.
      wrong_variable_summed: sum_{{ x }} sum_{{ y }} {{ joint }}
        => This looks as if the variables to keep were summed over. A sum removes its variable, so sum over the one that the question leaves
        out.

  given_both:
    ask: Write $P({{ x }} \mid {{ seen }}, {{ z }})$ in terms of the joint distribution.
    kind: derivation
    names: [L, R, T]
    of: P({{ x }} | {{ seen }}, {{ z }})
    using: P(L, R, T)
    normalise: no
    answer: >
      {{ joint }} / sum_{{ x }} {{ joint }}
    hints:
      - A conditional probability is the probability of everything, divided by that of what is given.
      - What is given does not include ${{ x }}$, so its probability is a sum over ${{ x }}$.
    mistakes:
      forgot_to_normalise: >
        {{ joint }}
      inverse: >
        {{ joint }} / sum_{{ y }} sum_{{ z }} {{ joint }}
        => This looks like $P({{ seen }}, {{ z }} \mid {{ x }})$. Divide by the probability of what stands after the bar.

  given_one:
    ask: Write $P({{ x }} \mid {{ seen }})$ in terms of the joint distribution.
    kind: derivation
    names: [L, R, T]
    of: P({{ x }} | {{ seen }})
    using: P(L, R, T)
    normalise: no
    answer: (sum_{{ z }} {{ joint }}) / (sum_{{ x }} sum_{{ z }} {{ joint }})
    hints: Begin with the definition of conditional probability. Then write each of its two terms as a sum.
    mistakes:
      conditionals_added: sum_{{ z }} ({{ joint }} / sum_{{ x }} {{ joint }})
        => This looks like the sum of two conditional probabilities, one for each value of ${{ z }}$. Sum the numerator and the denominator
        separately, and then divide.
      inverse: (sum_{{ z }} {{ joint }}) / (sum_{{ y }} sum_{{ z }} {{ joint }})
        => This looks like $P({{ seen }} \mid {{ x }})$. Divide by the probability of what is given.

solution: |
  To remove a variable, add up its cases:

  $$P({{ x }}, {{ seen }}) = \sum_{{ z }} {{ joint }}$$

  To condition, divide by the probability of what is given. That is a marginal, so it is a sum too.
  The prime marks the value that the sum runs over, as distinct from the one that is asked about.

  $$P({{ x }} \mid {{ seen }}, {{ z }}) = \frac{ {{ joint }} }{P({{ seen }}, {{ z }})}
  = \frac{ {{ joint }} }{\sum_{ {{ x }}' } P({{ x }}', {{ seen }}, {{ z }})}$$

  The last part needs both steps:

  $$P({{ x }} \mid {{ seen }}) = \frac{P({{ x }}, {{ seen }})}{P({{ seen }})}
  = \frac{\sum_{{ z }} {{ joint }} }{\sum_{ {{ x }}' } \sum_{{ z }} P({{ x }}', {{ seen }}, {{ z }})}$$

  Any probability about these variables can be found in this way. The catch is the size of the
  joint table, which doubles with each variable.
