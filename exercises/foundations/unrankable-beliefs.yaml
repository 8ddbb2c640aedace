format: 1
title: Beliefs that give no ranking
order: 20

stories:
  - {who: mechanic, about: five explanations of an engine fault}
  - {who: doctor, about: five diagnoses for one patient}
  - {who: historian, about: five accounts of how a ship was lost}
  - {who: detective, about: five theories of a burglary}

params:
  # A chain of five, with one more comparison that leads back up it.
  line: shuffle("ABCDE")
  loop: pick([line[0:3], line[1:4], line[2:5], line[0:4], line[1:5]])
  looped: >
    [*zip(line[:-1], line[1:]), (loop[-1], loop[0])]
  # Four levels, of which one holds two propositions.
  other: shuffle("ABCDE")
  split: between(0, 3)
  levels: >
    [other[n + int(n > split):n + 1 + int(n >= split)] for n in range(4)]
  links: >
    [pair for n in range(3) for pair in assignments(levels[n], levels[n + 1])]
  gapped: (links + [(other[0], other[4])])[:5]
  circular: pick([0, 1])
  lists: >
    [shuffle([(a, ">", b) if flip() else (b, "<", a) for a, b in pairs])
    for pairs in ([gapped, looped] if circular else [looped, gapped])]
  signs: dict([(">", "\succ"), ("<", "\prec")])

statement: |
  Two {{ story.who }}s each compare the same {{ story.about }}. Call these $A$ to $E$.
  The comparison $X \succ Y$ says that $X$ is more plausible than $Y$, and $X \prec Y$ that it is
  less plausible.

  {{ table([f"First {story.who}", f"Second {story.who}"], transpose([[f"${a} {signs[sign]} {b}$" for a, sign, b in each] for each in lists]), labels=0) }}

  Neither list gives a ranking. One breaks **transitivity**, because some of its comparisons go
  round in a circle. The other falls short of **comparability**: even with transitivity, it leaves
  one pair undecided.

parts:
  whose:
    ask: Whose list breaks transitivity?
    kind: choice
    options:
      first: the first {{ story.who }}'s
      second: the second {{ story.who }}'s
    shuffle: no
    answer: first if transitivity_failure(lists[0]) else second
    hints:
      - For each list, draw an arrow from the more plausible of each pair to the less plausible.
      - Look for arrows that lead back to where they started.
    mistakes:
      gap_taken_for_a_circle: first if circular else second
        => This looks as if two routes to the same proposition were taken for a circle. In a circle, every arrow points the same way round.

  circle:
    ask: In the list that breaks transitivity, which propositions are on the circle?
    kind: set
    names: [A, B, C, D, E]
    answer: transitivity_failure(lists[circular])
    weight: 2
    hints: A proposition is on the circle if following the arrows from it can bring you back to it.
    mistakes:
      one_comparison_only: any_of([pair for pair in looped if set(pair) <= set(loop)])
        => This looks like one link of the circle. Give every proposition on the way round.
      whole_list_chosen: line => This looks like the whole list. Leave out what only leads into the circle or out of it.

  undecided:
    ask: In the other list, which two propositions cannot be compared?
    kind: set
    names: [A, B, C, D, E]
    answer: incomparable_pairs(lists[1 - circular])[0]
    weight: 2
    hints: Two propositions can be compared if a chain of arrows leads from one to the other.
    mistakes:
      transitivity_not_used: any_of([pair for pair in combinations(other, 2) if pair not in gapped and list(pair) != levels[split]])
        => This looks like a pair that is not compared directly. In the list without a circle, a chain of comparisons still relates these
        two.

solution: |
  The {{ whose }} {{ story.who }}'s comparisons contain the circle

  $${{ join([*loop, loop[0]], " \succ ") }}$$

  Transitivity would make ${{ loop[0] }}$ more plausible than itself, so no numbers can agree with
  this list.

  In the other list, draw an arrow from the more plausible of each pair to the less plausible:

  {{ dag(gapped, query=undecided) }}

  No chain of arrows leads from ${{ levels[split][0] }}$ to ${{ levels[split][1] }}$, or the other
  way, so nothing says which is the more plausible. One more comparison would complete the ranking.

explore: beliefs(comparisons=join([join(each, " ") for each in lists[circular]]))
