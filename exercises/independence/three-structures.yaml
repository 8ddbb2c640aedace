format: 1
title: Chain, fork or collider
difficulty: easy
order: 10

stories: # the variable in the middle comes second
  - shape: chain
    things: [there is a frost, the road is icy, a car skids]
    told: Frost makes ice on the road likelier, and ice makes a skid likelier.
  - shape: chain
    things: [the pump leaks oil, the bearing is worn, the pump is noisy]
    told: A pump tends to be noisy when its bearing is worn, and an oil leak wears the bearing.
  - shape: chain
    things: [a storm passes, the power is cut, the freezer thaws]
    told: A freezer may thaw because of a power cut, which a storm can bring about.
  - shape: fork
    things: [ice cream sells well, the day is hot, the pool is crowded]
    told: Ice cream sales rise in hot weather, which also draws people to the pool.
  - shape: fork
    things: [the patient has a fever, the patient has flu, the patient aches]
    told: A fever can be a symptom of flu, and so can aches.
  - shape: fork
    things: [the lights are dim, the battery is weak, the car fails to start]
    told: A car may fail to start because of a weak battery, which also tends to dim its lights.
  - shape: collider
    things: [it has rained, the lawn is wet, the sprinkler has run]
    told: Rain wets a lawn, and so does a sprinkler that runs on a timer.
  - shape: collider
    things: [toast is burning, the smoke alarm sounds, the shower is steaming]
    told: Burning toast can set off a smoke alarm, which also reacts to steam from the shower.
  - shape: collider
    things: [a signal has failed, the train is late, a tree is on the line]
    told: A train can be held up by a failed signal or by a tree on the line.

params:
  nodes: sample("ABCDEFGHJKLM", 3)
  names: sorted(nodes)
  x: nodes[0]
  y: nodes[1]
  z: nodes[2]
  graphs: dict(chain=[(x, y), (y, z)], fork=[(y, x), (y, z)], collider=[(x, y), (z, y)])
  edges: graphs[story.shape]
  claims: >
    {join([a, b, *given], ""): (a, b, given) for a, b in combinations(names, 2)
    for given in [[], sorted(set(names) - {a, b})]}
  ends: join(sorted([x, z]), "")

statement: |
  {{ story.told }} Assume that there are no other direct influences among these three variables, and
  no hidden common causes.

  {{ bullets([f"{name}: {story.things[nodes.index(name)]}" for name in names]) }}

parts:
  graph:
    ask: Which arrows lead from a cause to its direct effect?
    kind: graph
    names: names
    answer: edges
    hints: For each pair, ask whether changing one would change the other with the third held fixed.
    mistakes:
      arrows_reversed: >
        [(child, parent) for parent, child in edges]
        => This looks as if the arrows run from effect to cause. Each arrow starts at the cause.
      indirect_link: any_of([edges + [(x, z)], edges + [(z, x)]])
        => This looks as if an arrow was drawn for an indirect link. Only direct ones get arrows.

  structure:
    ask: Which structure is this?
    kind: choice
    options: [chain, fork, collider]
    answer: story.shape
    hints: Count the arrows that point into the variable in the middle.
    mistakes:
      fork_and_collider_confused: dict(fork="collider", collider="fork").get(story.shape)
        => This looks like a mix-up. A fork has a common cause, and a collider a common effect.

  independent:
    ask: Which two variables does the graph make independent, and when?
    kind: choice
    shuffle: no
    options: >
      {id: f"{a} and {b}, given {words(given)}" for id, (a, b, given) in claims.items()}
    answer: >
      [id for id in claims if d_separated(edges, *claims[id])][0]
    hints:
      - Two variables that an arrow joins can always be dependent.
      - Does knowing the variable in the middle cut the link between the other two, or create one?
    mistakes:
      observed_collider_blocks: >
        ends + y when story.shape == "collider"
        => This looks like the rule for a chain or a fork. At a collider it is the other way round: observing the common effect makes its
        causes dependent.
      no_arrow_taken_as_independent: ends when story.shape != "collider"
        => This looks as if having no arrow between them was enough. Two variables can be dependent through the one between them.

solution: |
  The arrows are {{ arrows(edges) }}, which is a **{{ structure }}** with {{ y }} in the middle.

  With nothing observed, the path between {{ x }} and {{ z }} is
  {{ "blocked, so they are **independent**" if structure == "collider" else "active, so each is evidence about the other" }}.

  {{ dag(edges, path=[] if structure == "collider" else nodes) }}

  Once {{ y }} is observed, the path is
  {{ "active, so one cause can explain the other away" if structure == "collider" else "blocked, so they are **independent**" }}.

  {{ dag(edges, given=[y], path=nodes if structure == "collider" else []) }}

explore: d-separation(edges=arrows(edges, "->"), y=z, given="" if story.shape == "collider" else y)
