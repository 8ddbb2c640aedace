format: 1
title: Total probability in symbols
order: 90

stories:
  - {event: a part is faulty, case: the machine that made it, extra: it was made at night, letters: FMN}
  - {event: a parcel is late, case: the courier, extra: it was sent in December, letters: LCD}
  - {event: a seed sprouts, case: the type of soil, extra: the spring is warm, letters: STW}
  - {event: an applicant is admitted, case: the faculty applied to, extra: the applicant is local, letters: AFL}
  - {event: a patient recovers, case: the hospital, extra: the illness is severe, letters: RHS}

params:
  cases: between(3, 7)
  e: story.letters[0]
  k: story.letters[1]
  g: story.letters[2]
  asked: >
    event({e: flip()})
  known: >
    event({g: flip()})

statement: |
  Write ${{ e }}$ for "{{ story.event }}" and ${{ g }}$ for "{{ story.extra }}". The variable
  ${{ k }}$ is {{ story.case }}, and has {{ spelled(cases) }} possible values. Any of the three
  variables may depend on the others.

parts:
  total:
    ask: Write $P({{ asked }})$ by splitting it into the cases of ${{ k }}$.
    kind: derivation
    names: list((e, k))
    states: >
      {k: cases}
    of: P({{ asked }})
    using:
      - P({{ k }})
      - P({{ e }} | {{ k }})
    answer: sum_{{ k }} P({{ asked }} | {{ k }}) P({{ k }})
    hints:
      - Exactly one value of ${{ k }}$ holds, so first add up $P({{ asked }}, {{ k }})$ over them all.
      - Then use the product rule on each term of that sum.
    mistakes:
      likelihoods_added: sum_{{ k }} P({{ asked }} | {{ k }})
        => This looks as if the conditional probabilities were added. Weight each by the probability of its case.
      weights_ignored: (sum_{{ k }} P({{ asked }} | {{ k }})) / {{ cases }}
        => This looks like a plain average, which is right only if the cases are equally likely.
      one_case_only: P({{ asked }} | {{ k }}) P({{ k }}) => This looks like $P({{ asked }}, {{ k }})$, which is only one of the cases.

  conditioned:
    ask: Now you learn ${{ known }}$. Write $P({{ asked }} \mid {{ known }})$ by splitting it into the same cases.
    kind: derivation
    names: list((e, k, g))
    states: >
      {k: cases}
    of: P({{ asked }} | {{ known }})
    using:
      - P({{ k }})
      - P({{ k }} | {{ g }})
      - P({{ e }} | {{ k }})
      - P({{ e }} | {{ k }}, {{ g }})
    answer: sum_{{ k }} P({{ asked }} | {{ k }}, {{ known }}) P({{ k }} | {{ known }})
    hints: What you learn can change the probability within each case, and also how likely each case is.
    mistakes:
      prior_not_conditioned: sum_{{ k }} P({{ asked }} | {{ k }}, {{ known }}) P({{ k }})
        => This looks as if the cases kept their old weights. Learning ${{ known }}$ may make some of them more likely than before.
      likelihood_not_conditioned: sum_{{ k }} P({{ asked }} | {{ k }}) P({{ k }} | {{ known }})
        => This looks as if ${{ known }}$ changed only the weights. It may also matter within each case.
      likelihoods_added: sum_{{ k }} P({{ asked }} | {{ k }}, {{ known }})
        => This looks as if the conditional probabilities were added. Weight each by the probability of its case.

solution: |
  The cases of ${{ k }}$ exclude each other and cover everything. Add them up, and then use the
  product rule:

  $$P({{ asked }}) = \sum_{{ k }} P({{ asked }}, {{ k }})
  = \sum_{{ k }} P({{ asked }} \mid {{ k }})\,P({{ k }})$$

  This is the law of total probability: an average of the conditional probabilities, weighted by
  how likely each case is.

  The same two steps work with ${{ known }}$ given throughout:

  $$P({{ asked }} \mid {{ known }}) = \sum_{{ k }} P({{ asked }}, {{ k }} \mid {{ known }})
  = \sum_{{ k }} P({{ asked }} \mid {{ k }}, {{ known }})\,P({{ k }} \mid {{ known }})$$

  Both factors gain the condition.
