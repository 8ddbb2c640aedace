format: 1
title: From comparisons to a ranking
difficulty: easy
order: 10

stories:
  - {setting: An engineer is weighing up what may be wrong with a rover that has stopped.,
     claims: [a wheel is jammed, the battery is weak, a cable is loose, a camera is dusty, the software has hung, the antenna is bent]}
  - {setting: A gardener is weighing up why a tree is doing badly.,
     claims: [the soil is poor, the roots are waterlogged, there is a fungus, there are aphids, frost has damaged it, it gets too little light]}
  - {setting: An administrator is weighing up why a web site is slow.,
     claims: [a disk is full, the cache is cold, an index is missing, a link is congested, a backup is running, memory is leaking]}

params:
  line: shuffle("ABCDE")
  skip: between(0, 2)
  pairs: >
    [*zip(line[:-1], line[1:]), (line[skip], line[skip + 2])]
  comparisons: shuffle([(a, ">", b) if flip() else (b, "<", a) for a, b in pairs])
  twin: pick(line[1:])
  numbers: sorted([n / 20 for n in sample(range(1, 19), 5)])
  signs: dict([(">", "\succ"), ("<", "\prec")])

statement: |
  {{ story.setting }} Several of these propositions may be true at once.

  {{ bullets([f"${name}$: {claim}" for name, claim in zip("ABCDEF", story.claims)]) }}

  $X \succ Y$ says that $X$ is more plausible than $Y$, $X \prec Y$ that it is less plausible, and
  $X \sim Y$ that the two are equally plausible. These beliefs are transitive:

  {{ bullets([f"${a} {signs[sign]} {b}$" for a, sign, b in comparisons] + [f"$F \sim {twin}$"]) }}

parts:
  ranked:
    ask: Rank $A$, $B$, $C$, $D$ and $E$, with the most plausible first. Leave $F$ out.
    kind: ordering
    names: [A, B, C, D, E]
    answer: ranking(comparisons)
    weight: 2
    hints:
      - Rewrite each $X \prec Y$ as $Y \succ X$, so that all the signs point the same way.
      - The first is the one that nothing is above. Cross it out, and look again.
    mistakes:
      order_reversed: reversed(line)
        => This looks like the ranking backwards. In $X \succ Y$, $X$ is the more plausible, and it comes first.

  above:
    ask: Which propositions are more plausible than $F$?
    kind: set
    names: [A, B, C, D, E]
    answer: ranked[:ranked.index(twin)]
    hints: $F$ shares its place in the ranking with ${{ twin }}$.
    mistakes:
      tie_counted: ranked[:ranked.index(twin) + 1] => This looks as if a tie was counted. Equally plausible is not more plausible.
      direct_comparisons_only: >
        [a for a, b in pairs if b == twin] when len([a for a, b in pairs if b == twin]) < line.index(twin)
        => This looks like the stated comparisons alone. They can be chained: if $X \succ Y$ and $Y \succ Z$, then $X \succ Z$.
      less_plausible_ones_chosen: ranked[ranked.index(twin) + 1:] when twin != line[-1]
        => These look like the propositions that are less plausible than $F$.

  chance:
    ask: >
      Probabilities are now assigned that agree with these beliefs. Those of $A$ to $E$ are, in some
      order, {{ words(numbers) }}. What is $P(F)$?
    kind: probability
    answer: reversed(numbers)[ranked.index(twin)]
    hints: A more plausible proposition gets a greater number, and equally plausible ones get the same.
    mistakes:
      smallest_number_first: numbers[ranked.index(twin)] when twin != line[2]
        => This looks as if the most plausible proposition was given the smallest number.

solution: |
  Turn every comparison to point the same way, and join them end to end. Transitivity then settles
  every pair:

  $${{ join(ranked, " \succ ") }}$$

  $F$ shares the place of ${{ twin }}$, so it is below {{ words([f"${name}$" for name in above]) }}.

  Probabilities keep the order, so they go to the propositions from the greatest down:

  {{ table(["Proposition", "Probability"], zip(ranked, reversed(numbers))) }}

  Hence $P(F) = P({{ twin }}) = {{ chance }}$.

explore: beliefs(comparisons=join([join(each, " ") for each in comparisons] + [f"F = {twin}"]))
