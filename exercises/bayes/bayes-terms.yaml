format: 1
title: Prior, likelihood, evidence and posterior
difficulty: easy
order: 10

stories:
  - {many: flights from an airport, one: flight, cause: leave late, lack: leave on time, caused: will leave late, sign: are full,
     signed: is full}
  - {many: emails to an office, one: email, cause: are spam, lack: are not spam, caused: is spam, sign: contain a link,
     signed: contains a link}
  - {many: apples from an orchard, one: apple, cause: are bruised inside, lack: are sound inside, caused: is bruised inside,
     sign: have a marked skin, signed: has a marked skin}
  - {many: contracts at a gym, one: contract, cause: end within a year, lack: last longer, caused: will end within a year,
     sign: are paid monthly, signed: is paid monthly}

params:
  base: between(0.08, 0.4, 0.02)
  hit: between(0.55, 0.95, 0.05)
  other: between(0.1, 0.4, 0.1)
  seen: positive_rate(base, hit, other)
  facts: >
    shuffle([f"{percent(base)} of them {story.cause}.",
             f"{percent(seen)} of them {story.sign}.",
             f"Of those that {story.cause}, {percent(hit)} {story.sign}.",
             f"Of those that {story.lack}, {percent(other)} {story.sign}."])

require:
  - distinct([base, hit, other, seen])

statement: |
  This much is known about the {{ story.many }}.

  {{ bullets(facts) }}

  You pick one {{ story.one }} at random, and observe that it {{ story.signed }} ($E$). Your
  hypothesis is that it {{ story.caused }} ($H$).

# No message says which term a wrong number is, since that would answer another part.
parts:
  prior:
    ask: What is the prior probability of the hypothesis?
    kind: probability
    answer: base
    hints: The prior is what you would believe about $H$ before the observation.
    mistakes:
      terms_confused: any_of([seen, hit, other, bayes(base, hit, seen)])
        => This number involves the observation. The prior is about the hypothesis alone, before anything is observed.

  likelihood:
    ask: What is the likelihood of the hypothesis, for this observation?
    kind: probability
    answer: hit
    hints:
      - The likelihood says how well the hypothesis predicts what was observed.
      - It is $P(E \mid H)$.
    mistakes:
      terms_confused: any_of([base, seen, other, base * hit, bayes(base, hit, seen)])
        => This looks like a different probability. For the likelihood, suppose that $H$ is true, and ask how often $E$ is then seen.

  evidence:
    ask: What is the probability of the evidence?
    kind: probability
    answer: seen
    hints: It is the chance of the observation, whether or not the hypothesis is true.
    mistakes:
      terms_confused: any_of([base, hit, other, base * hit])
        => This number involves the hypothesis. The probability of the evidence is about the observation alone, whether or not $H$ is true.

  posterior:
    ask: What is the posterior probability of the hypothesis?
    kind: probability
    answer: bayes(prior, likelihood, evidence)
    hints: The posterior is the likelihood times the prior, over the probability of the evidence.
    mistakes:
      terms_confused: any_of([base, hit, seen])
        => This is one of the numbers that were given. The posterior, $P(H \mid E)$, has to be worked out with Bayes' theorem.
      forgot_to_normalise: base * hit => This looks like $P(H, E)$. It still has to be divided by $P(E)$.
      likelihood_left_out: base / seen
        => This looks like $P(H) / P(E)$, with no likelihood. Multiply by the probability of the observation given $H$.

solution: |
  - The prior is the share of all of them that {{ story.cause }}: $P(H) = {{ prior }}$.
  - The likelihood counts only those that {{ story.cause }}. It is the share of them that
    {{ story.sign }}: $P(E \mid H) = {{ likelihood }}$.
  - The evidence counts all of them again. It is the share that {{ story.sign }}: $P(E) = {{ evidence }}$.

  $$P(H \mid E) = \frac{P(E \mid H)\,P(H)}{P(E)}
  = \frac{ {{ likelihood }} \times {{ prior }} }{ {{ evidence }} } {{ working(posterior) }}$$

  The observation is more common under $H$ than overall, so it raises the probability of $H$.

explore: medical-test(prevalence=base, sensitivity=hit, false_alarm=other)
