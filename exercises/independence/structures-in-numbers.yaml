format: 1
title: Testing independence by the numbers
order: 20

params:
  shape: pick(["chain", "fork", "collider"])
  edges: >
    [("Y", "X") if shape == "fork" else ("X", "Y"), ("Z", "Y") if shape == "collider" else ("Y", "Z")]
  net: random_causal_network(edges)
  seen: dict(Y=flip(0.7)) if flip(0.7 if shape == "collider" else 0.35) else dict()
  turned: pick(edges)
  redrawn: >
    [edge[::-1] if edge == turned else edge for edge in edges]
  z: dict(Z=yes)
  cases: >
    [dict(X=state) | seen for state in [yes, no]]
  path: paths(edges, "X", "Z", list(seen))[0]
  # If the path is active, Z depends on X through a sum of two terms, over Y or over Z itself.
  summed: >
    "Z" if shape == "collider" else "Y"
  terms: >
    [[[p for name, p in chain_rule_terms(net, dict(Y=yes, Z=yes) | case | {summed: state}).items()
    if name != "X" or shape == "fork"] for state in [yes, no]] for case in cases]
  sums: >
    [join([join(term, " \times ") for term in pair], " + ") for pair in terms]
  below: >
    [sums[n] if shape == "collider" else probability(net, case) for n, case in enumerate(cases)]
  above: >
    [join(terms[n][0], " \times ") if shape == "collider" else sums[n] for n in [0, 1]]
  steps: >
    ["" if not path.active else f"= {above[n]}" if shape == "chain" else "= \frac{" + above[n] + "}{" + text(below[n]) + "}"
    for n in [0, 1]]
  formulas:
    chain: >
      "P(Z \mid x) = \sum_y P(y \mid x)\,P(Z \mid y)"
    fork: >
      "P(Z \mid x) = \frac{\sum_y P(y)\,P(x \mid y)\,P(Z \mid y)}{\sum_y P(y)\,P(x \mid y)}"
    collider: >
      "P(Z \mid x, y) = \frac{P(Z)\,P(y \mid x, Z)}{\sum_z P(z)\,P(y \mid x, z)}"

require: # a dependence that rounding cannot hide
  - not path.active or abs(with_x - without_x) >= 0.03

statement: |
  The variables of this network are true or false. We write $X$ for "$X$ is true" and $\neg X$ for
  "$X$ is false".

  {{ dag(edges, given=list(seen)) }}

  {{ network_tables(net, causal_ordering(edges)) }}

  {{ f"You observe that $Y$ is {'true' if seen.Y else 'false'}." if seen else "The state of $Y$ is not observed." }}
  Find out whether learning $X$ would change your belief in $Z$.

parts:
  with_x:
    ask: What is $P(Z \mid {{ event(cases[0]) }})$?
    kind: probability
    answer: probability(net, z, cases[0])
    hints:
      - Write it as $P(Z, {{ event(cases[0]) }}) / P({{ event(cases[0]) }})$, with one factor from each table. Cancel what you can before you multiply.
    mistakes:
      independence_assumed: probability(net, z, seen) when path.active
        => This looks as if $X$ was left out of the evidence. Work it out from the tables.
      evidence_left_out: probability(net, z, dict(X=yes)) when len(seen) > 0
        => This looks as if only $X$ was given. The state of $Y$ is known too.
      forgot_to_normalise: probability(net, z | cases[0])

  without_x:
    ask: What is $P(Z \mid {{ event(cases[1]) }})$?
    kind: probability
    answer: probability(net, z, cases[1])
    mistakes:
      complement_of_the_condition: 1 - with_x
        => This looks like 1 minus your first answer. Probabilities given different evidence need not sum to 1.
      forgot_to_normalise: probability(net, z | cases[1])

  independent:
    ask: >
      Another network has the same graph, except that the arrow {{ arrows([turned]) }} points the other
      way. Does that graph make $X$ and $Z$ independent{{ ", given $Y$" if seen else ", with $Y$ unobserved" }}?
    kind: boolean
    answer: d_separated(redrawn, "X", "Z", list(seen))
    hints: Draw the new graph. Is it a chain, a fork or a collider?
    mistakes:
      observed_collider_blocks: d_separated_wrongly("observed_collider_blocks", redrawn, "X", "Z", list(seen))
        => This looks as if observing the middle always blocked a path. At a collider, it opens it.
      collider_open: d_separated_wrongly("collider_open", redrawn, "X", "Z", list(seen))
        => This looks as if sharing an effect made two causes dependent. It does only once it is observed.

solution: |
  Write the conditional probability as a ratio of products from the tables, and cancel what is on
  both sides.
  {{ "For either state $x$ of $X$, that leaves" if path.active else "Every factor that mentions $X$ drops out, which leaves a number from the table for $Z$:" }}

  $${{ formulas[shape] if path.active else "P(Z \mid x, y) = P(Z \mid y)" if seen else "P(Z \mid x) = P(Z)" }}$$

  $$P(Z \mid {{ event(cases[0]) }}) {{ steps[0] }} {{ equals(with_x) }}$$

  $$P(Z \mid {{ event(cases[1]) }}) {{ steps[1] }} {{ equals(without_x) }}$$

  The two {{ "differ, so $X$ and $Z$ are **dependent**" if path.active else "agree, so $X$ and $Z$ are **independent**" }}
  here. In the graph, the path is {{ "active" if path.active else "blocked" }}: {{ path.reason }}.

  With the arrow turned round, {{ paths(redrawn, "X", "Z", list(seen))[0].reason }}, so that graph
  **{{ "makes" if independent else "does not make" }}** them independent.

  {{ dag(redrawn, given=list(seen), query=["X", "Z"]) }}

explore: >
  structures(structure=shape, evidence="unobserved" if not seen else "true" if seen.Y else "false",
  x_table=[row[1] for row in net.tables["X"].rows], y_table=[row[1] for row in net.tables["Y"].rows],
  z_table=[row[1] for row in net.tables["Z"].rows])
