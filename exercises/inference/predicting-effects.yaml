format: 1
title: Reasoning from causes to effects
difficulty: easy
order: 40

stories: # two causes, what they bring about, and two signs of it
  - {subject: a night in an old house,
     means: {R: it rains hard, B: the drain is blocked, F: water gets into the cellar, A: the water alarm sounds, T: the power trips}}
  - {subject: a day at a web shop,
     means: {S: a sale is on, B: a bug is released, O: the server is overloaded, T: orders time out, A: an alert is sent}}
  - {subject: a plant in a greenhouse,
     means: {H: there is a heatwave, V: its valve sticks, D: its soil dries out, W: it wilts, Y: its leaves turn yellow}}
  - {subject: a morning on a motorway,
     means: {F: there is fog, R: there are roadworks, J: there is a jam, L: the coach is late, N: the radio reports a delay}}

params:
  nodes: list(story.means)
  causes: nodes[:2]
  middle: nodes[2]
  signs: shuffle(nodes[3:])
  sign: signs[0]
  edges: >
    [(cause, middle) for cause in causes] + [(middle, name) for name in nodes[3:]]
  net: random_causal_network(edges)
  cases: >
    [dict(zip(causes, states)) for states in assignments([no, yes], [no, yes])]
  weights: [probability(net, case) for case in cases]
  # Each list of chances below runs from false parents to true ones.
  chances: >
    {name: [row[1] for row in net.tables[name].rows] for name in nodes}
  both_given: >
    [a * b for a, b in zip(chances[signs[0]], chances[signs[1]])]

statement: |
  This network models {{ story.subject }}. Each variable is true or false, and $P({{ middle }})$ is
  the probability that ${{ middle }}$ is true. Nothing has been observed.

  {{ bullets([f"${name}$: {story.means[name]}" for name in nodes]) }}

  {{ dag(edges) }}

  {{ network_tables(net, nodes) }}

parts:
  effect:
    ask: What is $P({{ middle }})$?
    kind: probability
    answer: total_probability(weights, chances[middle])
    hints:
      - The two causes are independent, so the probability of each row of the table is a product.
      - Weight each of the four rows by its probability, and add.
    diagnose: yes
    mistakes:
      case_left_out: sum([w * p for w, p in zip(weights[1:], chances[middle][1:])])
        => This looks as if the row with neither cause was left out. ${{ middle }}$ can happen then too.

  onward:
    ask: What is $P({{ sign }})$?
    kind: probability
    answer: total_probability([1 - effect, effect], chances[sign])
    hints: Split by the state of ${{ middle }}$, whose probability you now have.
    mistakes:
      one_case_only: effect * chances[sign][1]
        => This looks like $P({{ sign }}, {{ middle }})$. Add the case in which ${{ middle }}$ is false.
      conditional: chances[sign][1] => This looks like $P({{ sign }} \mid {{ middle }})$, but ${{ middle }}$ is not known.

  together:
    ask: What is $P({{ join(signs) }})$, the probability that both are true?
    kind: probability
    answer: total_probability([1 - effect, effect], both_given)
    hints:
      - The two are independent once the state of ${{ middle }}$ is fixed, but not before.
      - Multiply their probabilities within each state of ${{ middle }}$, then weight and add.
    mistakes:
      independence_assumed: onward * total_probability([1 - effect, effect], chances[signs[1]])
        => This looks like the product of two marginals. A common cause makes the two dependent.
      likelihoods_added: any_of([both_given[1], sum(both_given)])
        => This looks as if the probability of each state of ${{ middle }}$ was left out.

solution: |
  Weight each row of the table for ${{ middle }}$ by the probability of its causes.

  {{ table(["Causes", "Weight", "Entry", "Product"], [[f"${event(case)}$", w, p, w * p] for case, w, p in zip(cases, weights, chances[middle])]) }}

  The products sum to $P({{ middle }}) = {{ effect }}$. The causes act on the rest only through
  ${{ middle }}$, so from here on two cases are enough, with the weights {{ effect }} and
  {{ 1 - effect }}.

  $$\begin{aligned} P({{ sign }}) &= {{ effect }} \times {{ chances[sign][1] }} \\
  &\quad + {{ 1 - effect }} \times {{ chances[sign][0] }} \\ &{{ equals(onward) }} \end{aligned}$$

  Within each case, {{ words(signs) }} are independent:

  $$\begin{aligned} P({{ join(signs) }}) &= {{ effect }} \times {{ chances[sign][1] }} \times {{ chances[signs[1]][1] }} \\
  &\quad + {{ 1 - effect }} \times {{ chances[sign][0] }} \times {{ chances[signs[1]][0] }} \\
  &{{ equals(together) }} \end{aligned}$$
