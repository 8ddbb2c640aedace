format: 1
title: Bayes' theorem with background knowledge
order: 80

stories:
  - {cause: a patient has heart disease, effect: the test is positive, known: the patient smokes, letters: HTS}
  - {cause: a message is spam, effect: it holds a link, known: its sender is new, letters: SLN}
  - {cause: a bearing is worn, effect: the motor vibrates, known: the motor is cold, letters: WVC}
  - {cause: there is a burglary, effect: the alarm rings, known: it is night, letters: BAN}
  - {cause: a payment is fraudulent, effect: it is large, known: the card is abroad, letters: FLA}
  - {cause: a tree is diseased, effect: its leaves are yellow, known: it is autumn, letters: DYA}
  - {cause: a link is congested, effect: a packet is dropped, known: the link is wireless, letters: CDW}

params:
  letters: pick([story.letters, "HEK"])
  h: letters[0]
  e: letters[1]
  k: letters[2]
  asked: >
    event({h: flip()})
  seen: >
    event({e: flip()})
  known: >
    event({k: flip()})

statement: |
  Write ${{ h }}$ for "{{ story.cause }}", ${{ e }}$ for "{{ story.effect }}" and ${{ k }}$ for
  "{{ story.known }}". Any of the three may depend on the others.

  You already know ${{ known }}$. Now you observe ${{ seen }}$. Each part allows more terms than you need.

parts:
  theorem:
    ask: Write $P({{ asked }} \mid {{ seen }}, {{ known }})$ in the form of Bayes' theorem.
    kind: derivation
    names: list((h, e, k))
    of: P({{ asked }} | {{ seen }}, {{ known }})
    using:
      - P({{ h }})
      - P({{ e }})
      - P({{ h }} | {{ k }})
      - P({{ e }} | {{ h }})
      - P({{ e }} | {{ k }})
      - P({{ e }} | {{ h }}, {{ k }})
    normalise: no
    answer: P({{ seen }} | {{ asked }}, {{ known }}) P({{ asked }} | {{ known }}) / P({{ seen }} | {{ known }})
    hints: Write Bayes' theorem for ${{ asked }}$ and ${{ seen }}$ alone. Then think of a world in which ${{ known }}$ always holds.
    mistakes:
      evidence_left_out: P({{ seen }} | {{ asked }}) P({{ asked }}) / P({{ seen }})
        => This looks like $P({{ asked }} \mid {{ seen }})$, which makes no use of what you already know.
      prior_not_conditioned: P({{ seen }} | {{ asked }}, {{ known }}) P({{ asked }}) / P({{ seen }} | {{ known }})
        => This looks as if the prior was not conditioned. The prior is your belief just before the new evidence, and by then you know
        ${{ known }}$.
      denominator_not_conditioned: P({{ seen }} | {{ asked }}, {{ known }}) P({{ asked }} | {{ known }}) / P({{ seen }})
        => This looks as if the denominator was not conditioned on what you already know.
      likelihood_not_conditioned: P({{ seen }} | {{ asked }}) P({{ asked }} | {{ known }}) / P({{ seen }} | {{ known }})
        => This looks as if the likelihood was not conditioned. What you already know may change how likely the evidence is, even when the
        cause is fixed.

  denominator:
    ask: Write $P({{ seen }} \mid {{ known }})$ as a sum over ${{ h }}$.
    kind: derivation
    names: list((h, e, k))
    of: P({{ seen }} | {{ known }})
    using:
      - P({{ h }})
      - P({{ h }} | {{ k }})
      - P({{ e }} | {{ h }})
      - P({{ e }} | {{ h }}, {{ k }})
    answer: sum_{{ h }} P({{ seen }} | {{ h }}, {{ known }}) P({{ h }} | {{ known }})
    hints: Use total probability, with ${{ known }}$ given throughout.
    mistakes:
      prior_not_conditioned: sum_{{ h }} P({{ seen }} | {{ h }}, {{ known }}) P({{ h }})
        => This looks as if the two cases were weighted without the knowledge of ${{ known }}$.
      likelihoods_added: sum_{{ h }} P({{ seen }} | {{ h }}, {{ known }})
        => This looks as if the two likelihoods were added. Weight each by the probability of its case.

solution: |
  Use the definition of conditional probability, and then the chain rule with ${{ known }}$ first:

  $$P({{ asked }} \mid {{ seen }}, {{ known }}) = \frac{P({{ asked }}, {{ seen }}, {{ known }})}{P({{ seen }}, {{ known }})}$$

  $$= \frac{P({{ known }})\,P({{ asked }} \mid {{ known }})\,P({{ seen }} \mid {{ asked }}, {{ known }})}{P({{ known }})\,P({{ seen }} \mid {{ known }})}$$

  $P({{ known }})$ cancels. What is left is Bayes' theorem, with ${{ known }}$ after the bar in every term.

  The denominator is the numerator added up over both values of ${{ h }}$:

  $$P({{ seen }} \mid {{ known }}) = \sum_{{ h }} P({{ seen }} \mid {{ h }}, {{ known }})\,P({{ h }} \mid {{ known }})$$
