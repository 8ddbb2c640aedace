format: 1
title: The chain rule in symbols
order: 80

params:
  order: sample("ABCDEFGH", 4)
  a: order[0]
  b: order[1]
  c: order[2]
  d: order[3]
  three: sorted([a, b, c])

statement: |
  {{ words([f"${name}$" for name in sorted(order)]) }} are variables that are true or false. Nothing
  is known about how they depend on each other.

  The product rule says $P(X, Y) = P(X)\,P(Y \mid X)$. Used again and again, it gives the chain rule.
  Each part allows more terms than you need.

parts:
  joint:
    ask: Write $P({{ three }})$ as a product.
    kind: derivation
    names: three
    of: P({{ three }})
    using:
      - P({{ three[0] }})
      - P({{ three[1] }})
      - P({{ three[2] }})
      - P({{ b }} | {{ a }})
      - P({{ c }} | {{ a }})
      - P({{ c }} | {{ b }})
      - P({{ c }} | {{ a }}, {{ b }})
    answer: P({{ a }}) P({{ b }} | {{ a }}) P({{ c }} | {{ a }}, {{ b }})
    hints:
      - Take the variables one at a time, and condition each on all those before it.
      - The last variable is given both of the others. Which term allows that?
    mistakes:
      independence_assumed: P({{ a }}) P({{ b }}) P({{ c }})
        => This looks like the product for independent variables, and these may be dependent.
      only_the_previous_event: P({{ a }}) P({{ b }} | {{ a }}) P({{ c }} | {{ b }})
        => This looks as if each variable was conditioned only on the one just before it. The chain rule conditions it on all the earlier
        ones.
      conditioned_only_on_the_first: P({{ a }}) P({{ b }} | {{ a }}) P({{ c }} | {{ a }})
        => This looks as if each variable was conditioned only on the first. The chain rule conditions it on all the earlier ones.

  conditioned:
    ask: Write $P({{ sorted([a, b]) }} \mid {{ d }})$ as a product.
    kind: derivation
    names: sorted([a, b, d])
    of: P({{ a }}, {{ b }} | {{ d }})
    using:
      - P({{ d }})
      - P({{ a }} | {{ b }})
      - P({{ a }} | {{ d }})
      - P({{ b }} | {{ d }})
      - P({{ a }} | {{ b }}, {{ d }})
    answer: P({{ b }} | {{ d }}) P({{ a }} | {{ b }}, {{ d }})
    hints: Every rule of probability still holds if the same condition is added to each of its terms.
    mistakes:
      condition_dropped: P({{ b }} | {{ d }}) P({{ a }} | {{ b }})
        => This looks as if one factor lost ${{ d }}$. What is given stays given in every factor.
      independence_assumed: P({{ a }} | {{ d }}) P({{ b }} | {{ d }})
        => This looks as if ${{ a }}$ and ${{ b }}$ were taken to be independent once ${{ d }}$ is known. One of them must be conditioned on
        the other too.
      condition_multiplied: P({{ d }}) P({{ b }} | {{ d }}) P({{ a }} | {{ b }}, {{ d }})
        => This looks like $P({{ sorted([a, b, d]) }})$. Here ${{ d }}$ is given, so it has no factor of its own.

solution: |
  The chain rule holds in any order. Of the allowed terms, only
  $P({{ c }} \mid {{ a }}, {{ b }})$ has two conditions, so ${{ c }}$ comes last:

  $$P({{ three }}) = P({{ a }}, {{ b }})\,P({{ c }} \mid {{ a }}, {{ b }})
  = P({{ a }})\,P({{ b }} \mid {{ a }})\,P({{ c }} \mid {{ a }}, {{ b }})$$

  To drop a condition from a factor would be to assume an independence.

  For the second part, write the product rule, and add ${{ d }}$ after the bar in each term:

  $$P({{ a }}, {{ b }} \mid {{ d }}) = P({{ b }} \mid {{ d }})\,P({{ a }} \mid {{ b }}, {{ d }})$$

  To check it, expand the right side. It is
  $\frac{P({{ b }}, {{ d }})}{P({{ d }})} \cdot \frac{P({{ a }}, {{ b }}, {{ d }})}{P({{ b }}, {{ d }})}$,
  in which $P({{ b }}, {{ d }})$ cancels.
