title: Testing independence by the numbers
topic: independence
difficulty: medium
order: 20

params:
  shape: pick(["chain", "fork", "collider"])
  edges: >
    [("Y", "X") if shape == "fork" else ("X", "Y"), ("Z", "Y") if shape == "collider" else ("Y", "Z")]
  net: random_causal_network(edges)
  seen: dict(Y=flip(0.7)) if flip() else dict()
  more: dict(X=flip(0.7)) | seen
  z: dict(Z=yes)
  given: f" \mid {event(seen)}" if seen else ""
  path: paths(edges, "X", "Z", list(seen))[0]
  worlds: >
    [dict(zip("XYZ", states)) for states in assignments([no, yes], list(seen.values()) or [no, yes], [no, yes])]

require: # a dependence that rounding cannot hide
  - not path.active or abs(probability(net, z, more) - probability(net, z, seen)) >= 0.03

statement: |
  The variables of this network are true or false. We write $X$ for "$X$ is true" and $\neg X$ for
  "$X$ is false".

  {{ dag(edges, given=list(seen)) }}

  {{ network_tables(net, causal_ordering(edges)) }}

  {{ f"You observe that $Y$ is {'true' if seen.Y else 'false'}." if seen else "The state of $Y$ is not observed." }}

parts:
  before:
    ask: What is $P(Z{{ given }})$?
    kind: probability
    answer: probability(net, z, seen)
    hints:
      - Each full assignment has a probability that is the product of one number from each table.
      - Among the assignments that fit what is given, find the share in which $Z$ is true.
    mistakes:
      evidence_ignored:
        when: len(seen) > 0
        answer: probability(net, z)
        say: This looks like $P(Z)$. What is known about $Y$ should change it.
      forgot_to_normalise:
        when: len(seen) > 0
        answer: probability(net, z | seen)
        say: This looks like a joint probability. Divide it by the probability of what is given.
      rows_averaged:
        when: not seen and shape != "collider"
        answer: sum([row[1] for row in net.tables["Z"].rows]) / 2
        say: This looks like the plain average of two rows. Weight them by the states of $Y$.

  after:
    ask: You also learn the state of $X$. What is $P(Z \mid {{ event(more) }})$?
    kind: probability
    answer: probability(net, z, more)
    hints:
      - Keep only the assignments that also fit $X$, and take the share again.
    mistakes:
      independence_assumed:
        when: path.active
        answer: before
        say: This looks as if $X$ was taken to make no difference. Work it out from the tables.
      middle_ignored:
        when: len(seen) > 0
        answer: probability(net, z, dict(X=more.X))
        say: This looks as if only $X$ was given. The state of $Y$ is still known.
      forgot_to_normalise:
        answer: probability(net, z | more)
        say: This looks like a joint probability. Divide it by the probability of what is given.

  independent:
    ask: Are $X$ and $Z$ independent{{ f", given ${event(seen)}$" if seen else ", with $Y$ unobserved" }}?
    kind: boolean
    answer: d_separated(edges, "X", "Z", list(seen))
    hints:
      - Independence means that learning one leaves the probability of the other as it was.
    mistakes:
      observed_collider_blocks:
        answer: d_separated_wrongly("observed_collider_blocks", edges, "X", "Z", list(seen))
        say: This looks as if observing the middle always blocked a path. At a collider, it opens it.
      collider_open:
        answer: d_separated_wrongly("collider_open", edges, "X", "Z", list(seen))
        say: This looks as if sharing an effect made two causes dependent. It does only once it is observed.

solution: |
  These are {{ f"the full assignments with ${event(seen)}$" if seen else "all the full assignments" }}.

  {{ table(["Case", "Three factors", "Product"], [[f"${event(world)}$", join(chain_rule_terms(net, world).values(), " × "), probability(net, world)] for world in worlds]) }}

  Take the share in which $Z$ is true, first among all of them and then among those with
  ${{ event(dict(X=more.X)) }}$:

  $$P(Z{{ given }}) = \frac{ {{ probability(net, z | seen) }} }{ {{ probability(net, seen) }} } {{ equals(before) }}$$

  $$P(Z \mid {{ event(more) }}) = \frac{ {{ probability(net, z | more) }} }{ {{ probability(net, more) }} } {{ equals(after) }}$$

  The two {{ "agree, so $X$ and $Z$ are **independent**" if independent else "differ, so $X$ and $Z$ are **dependent**" }}
  here. In the graph, the path is {{ "active" if path.active else "blocked" }}: {{ path.reason }}.

  {{ dag(edges, given=list(seen), query=["X", "Z"], path=path.nodes) if path.active else "" }}

explore:
  page: structures
  structure: shape
  evidence: >
    "unobserved" if not seen else "true" if seen.Y else "false"
