format: 1
title: Spotting an invalid network
difficulty: easy
order: 30

params:
  core: random_dag(5, arrows=5)
  # One more arrow joins the two ends of a longer route, with it or against it.
  ends: pick([(a, b) for a in "ABCDE" for b in descendants(core, a) if (a, b) not in core] or [None])
  start: ends[0]
  end: ends[1]
  backwards: flip(0.88)
  parent: pick("ABCDE")
  sound: core + [(start, end), (parent, "F")]
  edges: core + [(end, start) if backwards else (start, end), (parent, "F")]
  route: >
    {start, end} | (set(descendants(core, start)) & set(ancestors(core, end)))
  labels: >
    [f"row {n}" for n in range(1, 5)]
  drafts: [random_distribution(3, least=0.15) for label in labels]
  rows: >
    [shuffle(pick([[a, b, c], [a, b, c + pick([-0.1, -0.05, 0.05, 0.1])], [-0.05, a + 0.05, b + c]],
    weights=[4, 2, 1])) for a, b, c in drafts]

require:
  - ends != None

statement: |
  A draft of a Bayesian network has these arrows:

  {{ join([f"${a} \to {b}$" for a, b in sorted(edges)], ", ") }}

  The variable ${{ parent }}$ has the states 1 to 4, and $F$ has the states 1 to 3. This is the
  draft's table for $P(F \mid {{ parent }})$.

  {{ cpt_table("F", [1, 2, 3], {parent: [1, 2, 3, 4]}, rows) }}

  The draft may have faults in its arrows, in this table, in both or in neither.

parts:
  cycle:
    ask: Which variables, if any, lie on a directed cycle?
    kind: set
    names: list("ABCDEF")
    answer: set() if is_acyclic(edges) else route
    hints:
      - Draw the graph. A variable is on a directed cycle if its arrows lead back to it.
      - Cross out any variable with no arrow in, or with no arrow out, and repeat.
    mistakes:
      direction_ignored: set(flatten([edge for edge in sound if len(paths(sound, *edge)) > 1]))
        => This looks like every loop, whichever way its arrows point. A loop is a directed cycle only if all its arrows point the same way
        round.

  invalid:
    ask: Which rows of the table, if any, are not allowed?
    kind: set
    names: labels
    answer: [label for label, row in zip(labels, rows) if not is_distribution(row)]
    hints:
      - Each row is a distribution over the states of $F$.
      - A distribution has to pass two tests, one on each entry and one on the total.
    mistakes:
      sign_not_checked: >
        [label for label, row in zip(labels, rows) if sum(row) != 1] when min(flatten(rows)) < 0
        => This looks as if only the totals were checked. Each entry must be a probability too.
      small_totals_allowed: >
        [label for label, row in zip(labels, rows) if sum(row) > 1 or min(row) < 0] when any([sum(row) < 1 for row in rows])
        => This looks as if a total below 1 was allowed. Some state of $F$ has to occur, so each row must sum to exactly 1.

solution: |
  {{ f"The arrows lead from {start} to {end}, and {end} → {start} leads back. So **{words(cycle)}** lie on a directed cycle, and no order puts every parent before its children." if cycle else f"There is **no directed cycle**: every arrow points forwards in the order {join(causal_ordering(edges))}. Loops that mix directions are allowed." }}

  {{ "" if cycle else dag(edges) }}

  Each row of the table must have no negative entry, and sum to 1.

  {{ table(["Row", "Total", "Verdict"], [[n, sum(row), "a negative entry" if min(row) < 0 else "allowed" if sum(row) == 1 else "wrong total"] for n, row in enumerate(rows, 1)]) }}

  So the draft is {{ "**not** a valid network" if cycle or invalid else "**valid**, as far as it is shown" }}.
