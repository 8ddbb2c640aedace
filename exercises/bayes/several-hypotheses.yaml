format: 1
title: Bayes' theorem with several hypotheses
order: 70

stories:
  - {setting: Each of a shop's lamps comes from one of three factories., one: lamp, source: Factory, names: [North, South, West],
     seen: flickers}
  - {setting: Each fault report at a help desk has exactly one of four causes., one: report, source: Cause,
     names: [cable, driver, router, server], seen: mentions a slow connection}
  - {setting: Each coin from a dig was struck in one of three metals., one: coin, source: Metal, names: [bronze, copper, silver],
     seen: shows a ship}
  - {setting: Each parcel at a depot came by one of four routes., one: parcel, source: Route, names: [air, rail, road, sea],
     seen: is dented}

params:
  priors: random_distribution(len(story.names), step=0.05, least=0.1)
  likelihoods: sample([0.02, 0.04, 0.05, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3], len(story.names))
  asked: between(0, len(story.names) - 1)
  joints: joint_probabilities(priors, likelihoods)
  posteriors: update(priors, likelihoods)

require:
  - distinct(joints)
  - priors[asked] != likelihoods[asked] # or two mistakes would look alike

statement: |
  {{ story.setting }} Each {{ story.source.lower() }} is a hypothesis, $H$. The table gives its
  share of all the {{ story.one }}s, and the probability that such a {{ story.one }}
  {{ story.seen }} ($E$).

  {{ table([story.source, "$P(H)$", "$P(E \mid H)$"], zip(story.names, priors, likelihoods)) }}

parts:
  evidence:
    ask: What is the probability that a {{ story.one }} picked at random {{ story.seen }}?
    kind: probability
    answer: total_probability(priors, likelihoods)
    hints: Each row is one way for $E$ to come about. Multiply along each, then add.
    diagnose: yes

  posterior:
    ask: The {{ story.one }} {{ story.seen }}. What is $P({{ story.names[asked] }} \mid E)$?
    kind: probability
    answer: bayes(priors[asked], likelihoods[asked], evidence)
    hints: What share of $P(E)$ comes from this row?
    mistakes:
      inverse: likelihoods[asked] => This looks like $P(E \mid H)$. The question asks for $P(H \mid E)$.
      forgot_to_normalise: joints[asked] => This looks like $P(H, E)$. It still has to be divided by $P(E)$.
      base_rate_ignored: normalize(likelihoods)[asked] => This looks as if all the hypotheses were taken to be equally common.
      evidence_ignored: priors[asked] => This looks like the prior. The observation should change it.

  ranking:
    ask: Given $E$, rank the hypotheses from the most probable to the least.
    kind: ordering
    names: story.names
    answer: [name for p, name in sorted(zip(posteriors, story.names), reverse=yes)]
    hints: All the posteriors have the same denominator, so compare the numerators.
    mistakes:
      ranked_by_likelihood: >
        [name for p, name in sorted(zip(likelihoods, story.names), reverse=yes)]
        => This looks like the order of the likelihoods. The priors count too.
      ranked_by_prior: >
        [name for p, name in sorted(zip(priors, story.names), reverse=yes)] when distinct(priors)
        => This looks like the order of the priors. The observation counts too.
      order_reversed: >
        [name for p, name in sorted(zip(posteriors, story.names))] => This looks like the order from the least probable to the most.

solution: |
  Multiply each prior by its likelihood.

  {{ table([story.source, "$P(H, E)$"], [[name, f"{p} × {q} = {p * q}"] for name, p, q in zip(story.names, priors, likelihoods)]) }}

  The products add up to $P(E) = {{ evidence }}$, and each posterior is a share of that total:

  $$P({{ story.names[asked] }} \mid E) = \frac{ {{ joints[asked] }} }{ {{ evidence }} }
  {{ working(posterior) }}$$

  {{ bar_chart(zip(story.names, [round(p, 4) for p in posteriors]), marked=[story.names[asked]], y_label="posterior") }}

  From the most probable to the least: {{ ranking }}.
