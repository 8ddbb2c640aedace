format: 1
title: The same fact, found out in two ways
order: 110

stories:
  - {group: A litter has, things: kittens, one: kitten, state: ginger, who: the breeder}
  - {group: A packet holds, things: bulbs, one: bulb, state: red-flowered, who: the grower}
  - {group: A rack holds, things: servers, one: server, state: busy, who: the operator}
  - {group: A boat has a crew of, things: sailors, one: sailor, state: seasick, who: the skipper}

params:
  n: pick([2, 2, 3])
  p: between(0.2, 0.7, 0.01)

statement: |
  {{ story.group }} {{ spelled(n) }} {{ story.things }}. Each is {{ story.state }} with probability
  {{ p }}, independently of the others. Here are two ways to learn that one of them is {{ story.state }}.

  - **By asking.** You ask {{ story.who }}, who knows them all, "Is at least one {{ story.state }}?" The truthful answer is yes.
  - **By looking.** You pick one {{ story.one }} at random to look at, and that one is {{ story.state }}.

parts:
  evidence:
    ask: Before you ask, what is the probability that the answer will be yes?
    kind: probability
    answer: complement((1 - p) ** n)
    hints: When is the answer no?
    mistakes:
      chances_added: n * p => This looks as if the chances were added, which counts a case more than once if several are {{ story.state }}.
      exactly_one_for_at_least_one: binomial(1, n, p)
        => This looks like the probability of exactly one. The answer is also yes if there are more.

  asked:
    ask: You find out by asking. What is the probability that {{ "both" if n == 2 else "all three" }} are {{ story.state }}?
    kind: probability
    answer: bayes(p ** n, 1, evidence)
    hints: If they are all {{ story.state }}, the answer is sure to be yes. Use Bayes' theorem.
    mistakes:
      reporting_ignored: p ** (n - 1)
        => This looks as if one {{ story.one }} was set aside as known. The answer does not point to any particular {{ story.one }}.
      forgot_to_normalise: p ** n => This looks like the prior. Divide it by the probability of the answer.

  looked:
    ask: You find out by looking instead. What is that probability now?
    kind: probability
    answer: bayes(p ** n, 1, p)
    hints: What you observe is different, so it has a different probability. How likely were you to see this?
    mistakes:
      reporting_ignored: p ** n / (1 - (1 - p) ** n)
        => This looks as if you had learnt only that at least one is {{ story.state }}. The more there are, the likelier you were to see
        one.
      forgot_to_normalise: p ** n => This looks like the prior. Divide it by the probability of what you saw.

solution: |
  Let $H$ be "all are {{ story.state }}", with the prior ${{ p }}^{{ n }} = {{ p ** n }}$. Given $H$,
  both observations are certain. Without it, they are not equally likely:

  {{ table([f"Number {story.state}", "Prior", "Told yes", "See one"], [[k, binomial(k, n, p), min(k, 1), k / n] for k in range(n + 1)]) }}

  The answer is yes with probability $1 - {{ 1 - p }}^{{ n }} = {{ evidence }}$, so

  $$P(H \mid \text{told yes}) = \frac{ {{ p ** n }} }{ {{ evidence }} } {{ equals(asked) }}$$

  A {{ story.one }} picked at random is {{ story.state }} with probability {{ p }}, so

  $$P(H \mid \text{see one}) = \frac{ {{ p ** n }} }{ {{ p }} } = {{ looked }}$$

  Condition on what you observed, including how you came to observe it, and not only on the fact that it implies.
