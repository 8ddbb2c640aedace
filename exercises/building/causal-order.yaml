format: 1
title: Putting causes before effects
difficulty: easy
order: 10

stories: # each link is a cause and its direct effect
  - {subject: a journey to work,
     links: [Rain Crash, Rain Jam, Roadworks Jam, Roadworks Crash, Crash Jam, Jam Delay, Rain Delay, Crash Sirens, Roadworks Delay]}
  - {subject: a wheat field,
     links: [Rain Mildew, Rain Weeds, Spraying Mildew, Spraying Weeds, Mildew Yield, Weeds Yield, Rain Yield, Yield Profit, Spraying Profit]}
  - {subject: a web shop,
     links: [Sale Traffic, Traffic Overload, Bug Overload, Overload Errors, Bug Errors, Errors Complaints, Overload Complaints, Traffic Complaints]}
  - {subject: a patient,
     links: [Virus Fever, Virus Cough, Smoking Cough, Fever Insomnia, Cough Insomnia, Insomnia Fatigue, Virus Fatigue, Fever Fatigue, Smoking Insomnia]}
  - {subject: a stormy night,
     links: [Storm Flood, Tide Flood, Storm Outage, Flood Outage, Flood Damage, Storm Damage, Outage Closure, Damage Closure, Flood Closure]}

params:
  edges: sorted([tuple(link.split()) for link in sample(story.links, between(5, 7))])
  nodes: sorted(set(flatten(edges)))
  proposal: shuffle(nodes)
  orders: causal_orderings(edges)
  node: pick([name for name in nodes if len(ancestors(edges, name)) > len(parents(edges, name))] or [None])

require:
  - len(nodes) == 6 and 2 <= len(orders) <= 24 and node != None
  - not is_causal_ordering(edges, nodes) and not is_causal_ordering(edges, proposal)

statement: |
  A network is built one variable at a time, and it stays small if they are added in a **causal
  order**, in which every cause comes before its effects. A model of {{ story.subject }} takes these
  to be the only direct effects:

  {{ bullets([f"of {name} on {words(children(edges, name))}" for name in nodes if children(edges, name)]) }}

parts:
  early:
    ask: The order {{ join(proposal) }} is not causal. Which variables come before one of their own direct causes?
    kind: set
    names: nodes
    answer: >
      {effect for cause, effect in edges if proposal.index(effect) < proposal.index(cause)}
    hints: Take each cause and its effect in turn, and see which of the two comes first.
    mistakes:
      causes_chosen: >
        {cause for cause, effect in edges if proposal.index(effect) < proposal.index(cause)}
        => These look like the causes that come too late. The question asks for their effects.

  order:
    ask: Give a causal order of all six variables. Any will do.
    kind: ordering
    names: nodes
    answer: causal_ordering(edges)
    accept: is_causal_ordering(edges, answer)
    hints:
      - Start with a variable that nothing affects.
      - Then keep adding a variable whose direct causes are all listed already.
    mistakes:
      order_reversed: any_of([reversed(each) for each in orders]) => This looks like a causal order written backwards. Causes come first.

  before:
    ask: Which variables come before {{ node }} in **every** causal order?
    kind: set
    names: sorted(set(nodes) - {node})
    answer: ancestors(edges, node)
    hints: Its direct causes must come before it. What must come before them?
    mistakes:
      parents_only: parents(edges, node) => This looks like the direct causes alone. Their own causes must come earlier still.
      descendants_chosen: descendants(edges, node) or None => These look like the variables that must come after {{ node }}.

solution: |
  {{ dag(edges) }}

  In the proposed order, these arrows point backwards:
  {{ arrows([(cause, effect) for cause, effect in edges if proposal.index(effect) < proposal.index(cause)]) }}.
  So **{{ words(early) }}** {{ plural(len(early), "comes", "come") }} too early.

  To get a causal order, keep choosing a variable whose direct causes have all been chosen. One of
  the {{ len(orders) }} right answers is **{{ join(order) }}**.

  Whichever choices you make, {{ node }} has to wait for its causes, and they for theirs. So it
  always comes after its ancestors, **{{ words(before) }}**.
