format: 1
title: Deriving Bayes' theorem
difficulty: easy
order: 20

stories:
  - {cause: a patient has flu, effect: the patient coughs, letters: FC}
  - {cause: a message is spam, effect: it holds a link, letters: SL}
  - {cause: a bearing is worn, effect: the motor vibrates, letters: WV}
  - {cause: there is a burglary, effect: the alarm rings, letters: BA}
  - {cause: it rained in the night, effect: the grass is wet, letters: RW}
  - {cause: there is oil below, effect: the survey is promising, letters: OS}
  - {cause: a coin is biased, effect: it lands heads, letters: BH}
  - {cause: a student knows the topic, effect: the answer is right, letters: KR}
  - {cause: a payment is fraudulent, effect: it comes from abroad, letters: FA}
  - {cause: a plane is in range, effect: the radar shows an echo, letters: RE}
  - {cause: a battery is old, effect: the car stalls, letters: OS}
  - {cause: a gene is present, effect: the marker shows, letters: GM}
  - {cause: a pipe is leaking, effect: the wall is damp, letters: LD}

params:
  letters: pick([story.letters, "HE"])
  h: letters[0]
  e: letters[1]
  holds: flip()
  asked: >
    event({h: holds})
  other: >
    event({h: not holds})
  seen: >
    event({e: flip()})

statement: |
  Write ${{ h }}$ for "{{ story.cause }}" and ${{ e }}$ for "{{ story.effect }}". You observe
  ${{ seen }}$, and want $P({{ asked }} \mid {{ seen }})$. What you know runs the other way, from
  cause to effect.

  Start from the definition of conditional probability. You may write each step on a new line that
  begins with `=`; if the result is wrong, you are told which step does not follow.

parts:
  theorem:
    ask: Write $P({{ asked }} \mid {{ seen }})$ in terms of the prior, the likelihood and the probability of the evidence.
    kind: derivation
    names: list((h, e))
    of: P({{ asked }} | {{ seen }})
    using:
      - P({{ h }})
      - P({{ e }})
      - P({{ e }} | {{ h }})
    normalise: no
    answer: P({{ seen }} | {{ asked }}) P({{ asked }}) / P({{ seen }})
    hints:
      - By definition, it is $P({{ asked }}, {{ seen }})$ divided by the probability of what is given.
      - The product rule splits $P({{ asked }}, {{ seen }})$ in two ways. Take the one that begins with the cause.
    mistakes:
      inverse: P({{ seen }} | {{ asked }})
        => This looks like the likelihood. A conditional probability changes when its two sides are swapped.
      forgot_to_normalise: P({{ seen }} | {{ asked }}) P({{ asked }})
        => This looks like $P({{ asked }}, {{ seen }})$. It still has to be divided.
      ratio_inverted: P({{ seen }} | {{ asked }}) P({{ seen }}) / P({{ asked }})
        => This looks as if the prior and the evidence were swapped. Divide by the probability of what is given.

  expanded:
    ask: Usually $P({{ seen }})$ is not known. Write $P({{ asked }} \mid {{ seen }})$ without it.
    kind: derivation
    names: list((h, e))
    of: P({{ asked }} | {{ seen }})
    using:
      - P({{ h }})
      - P({{ e }} | {{ h }})
    normalise: no
    answer: >
      P({{ seen }} | {{ asked }}) P({{ asked }})
      / (P({{ seen }} | {{ asked }}) P({{ asked }}) + P({{ seen }} | {{ other }}) P({{ other }}))
    hints: The evidence can come about in two ways, with ${{ h }}$ and without it.
    mistakes:
      base_rate_ignored: P({{ seen }} | {{ asked }}) / sum_{{ h }} P({{ seen }} | {{ h }})
        => This looks as if ${{ h }}$ and $\neg {{ h }}$ were taken to be equally likely at the start.
      likelihoods_added: P({{ seen }} | {{ asked }}) P({{ asked }}) / sum_{{ h }} P({{ seen }} | {{ h }})
        => This looks as if the two likelihoods were added. Weight each by its prior.
      complement_of_the_condition: P({{ seen }} | {{ asked }}) P({{ asked }}) / (P({{ seen }} | {{ asked }}) P({{ asked }}) + (1 - P({{ seen }} | {{ asked }})) P({{ other }}))
        => This looks as if $P({{ seen }} \mid {{ other }})$ was taken to be $1 - P({{ seen }} \mid {{ asked }})$. They are about different
        cases, and need not add up to 1.

solution: |
  Use the definition of conditional probability, and then the product rule on the numerator:

  $$P({{ asked }} \mid {{ seen }}) = \frac{P({{ asked }}, {{ seen }})}{P({{ seen }})}
  = \frac{P({{ seen }} \mid {{ asked }})\,P({{ asked }})}{P({{ seen }})}$$

  That is Bayes' theorem. By total probability, its denominator is

  $$P({{ seen }}) = P({{ seen }} \mid {{ asked }})\,P({{ asked }}) + P({{ seen }} \mid {{ other }})\,P({{ other }})$$

  The numerator is one of these two terms. So the posterior is the share of the evidence's
  probability that comes from ${{ asked }}$.
