format: 1
title: From a story to a network
order: 40

stories: # each link is a cause and its direct effect
  - subject: a house on one night
    means: {B: a burglary, E: an earthquake, A: the alarm ringing, N: a call from a neighbour, R: a news report, W: a broken window}
    links: [BA, EA, AN, ER, BW, EW, WN]
  - subject: a patient at a chest clinic
    means: {S: smoking, A: air pollution, B: bronchitis, L: lung disease, C: a cough, X: a shadow on the X-ray}
    links: [SB, SL, AL, AB, BC, LC, LX]
  - subject: a car on a winter morning
    means: {F: a hard frost, O: an old battery, W: weak current, D: dim headlights, S: a failure to start, L: a late arrival}
    links: [FW, OW, WD, WS, SL, FL, FS]
  - subject: a garden in summer
    means: {R: rain, S: use of the sprinkler, W: a wet lawn, F: a slippery footpath, G: slugs, H: holes in the lettuce}
    links: [RW, SW, RF, SF, WG, GH, RG]

params:
  edges: [tuple(link) for link in sample(story.links, between(5, 6))]
  nodes: sorted(set(flatten(edges)))
  # Some sentences name the effect first.
  forms: >
    [pick(["@ can lead to #", "@ raises the chance of #", "# can be a sign of @", "# can result from @"]) for edge in edges]
  sentences: >
    [capitalized(join([story.means[a] if word == "@" else story.means[b] if word == "#" else word for word in form.split()], " "))
    for form, (a, b) in zip(forms, edges)]
  as_told: >
    [edge if form[0] == "@" else edge[::-1] for form, edge in zip(forms, edges)]
  indirect: pick([(a, b) for a in nodes for b in descendants(edges, a) if (a, b) not in edges] or [None])
  states: >
    {name: pick([2, 2, 3, 4]) for name in nodes}

require:
  - len(nodes) >= 5 and indirect != None and as_told != edges

statement: |
  An expert describes {{ story.subject }}:

  > {{ join(sentences, ". ") }}. Records also show that {{ story.means[indirect[0]] }} and
  > {{ story.means[indirect[1]] }} often go together, but only for the reasons already given.

  There are no other direct influences and no hidden common causes. A variable with more than two
  states records a degree, such as none, slight or severe.

  {{ table(["Variable", "Stands for", "States"], [[name, story.means[name], states[name]] for name in nodes]) }}

parts:
  graph:
    ask: What are the arrows of the causal network?
    kind: graph
    names: nodes
    answer: edges
    weight: 2
    hints: In each sentence, decide which is the cause, whichever is named first.
    mistakes:
      arrows_reversed: any_of([as_told, [edge[::-1] if "sign" in form.split() else edge for form, edge in zip(forms, edges)] if any(["sign" in form.split() for form in forms]) else as_told])
        => This looks as if some arrows run from an effect to its cause. A sign or a result is an effect, even if it is named first.
      indirect_link: any_of([edges + [indirect], edges + [indirect[::-1]]])
        => This looks as if two things that go together were given an arrow. A route through other variables already explains that.

  free:
    ask: How many free parameters does the network have?
    kind: count
    answer: network_parameters(graph, states, nodes)
    hints: Each variable's table has a row for each combination of its parents' states, and each row sums to 1.
    mistakes:
      every_cell: sum([cpt_entries(states[name], [states[up] for up in parents(edges, name)]) for name in nodes])
      full_table: joint_parameters(states.values())
        => This looks like one joint table. The network needs only a small table for each variable.

solution: |
  Draw an arrow from each cause to its direct effect. {{ indirect[0] }} and {{ indirect[1] }} need none,
  because a route through other variables already makes them dependent.

  {{ dag(sorted(edges)) }}

  {{ table(["Table", "Rows", "Free parameters"], [[f"${factors({name: sorted(parents(edges, name))})}$", cpt_rows(above), cpt_parameters(states[name], above)] for name in nodes for above in [[states[up] for up in parents(edges, name)]]]) }}

  That makes {{ free }} free parameters, against {{ joint_parameters(states.values()) }} for one joint table.
