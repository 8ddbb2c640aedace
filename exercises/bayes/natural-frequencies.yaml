format: 1
title: Bayes' theorem by counting
difficulty: easy
order: 30

stories:
  - {setting: An airport scanner looks for liquids in bags., many: bags, one: bag, have: hold a liquid, has: holds a liquid,
     flagged: stopped, passed: let through, causes: [with liquid, without]}
  - {setting: A camera on a sorting line looks for cracked eggs., many: eggs, one: egg, have: are cracked, has: is cracked,
     flagged: rejected, passed: packed, causes: [cracked, whole]}
  - {setting: A program searches a telescope's images for comets., many: images, one: image, have: show a comet, has: shows a comet,
     flagged: flagged, passed: passed over, causes: [with comet, without]}
  - {setting: A filter looks for adverts among the posts on a forum., many: posts, one: post, have: are adverts, has: is an advert,
     flagged: hidden, passed: shown, causes: [adverts, others]}

params:
  population: pick([1000, 2000, 4000, 5000])
  prior: between(0.02, 0.16, 0.02)
  hit: between(0.7, 0.95, 0.05)
  false_alarm: between(0.05, 0.2, 0.05)
  cases: population * prior
  rest: population - cases
  branches: >
    [(cause, size, [(story.flagged, "?"), (story.passed, "?")])
     for cause, size in zip(story.causes, [cases, "?"])]

statement: |
  {{ story.setting }} Of {{ population }} {{ story.many }}, {{ cases }} {{ story.have }}. Of those
  {{ cases }}, exactly {{ percent(hit) }} are {{ story.flagged }}. So are exactly
  {{ percent(false_alarm) }} of the other {{ story.many }}.

  {{ tree((story.many, population, branches)) }}

parts:
  hits:
    ask: How many {{ story.many }} {{ story.have }} and are {{ story.flagged }}?
    kind: count
    answer: population * chain_rule([prior, hit])
    hints: Follow the upper branch of the tree.
    mistakes:
      rate_applied_to_everything: population * hit
        => This looks like {{ percent(hit) }} of all the {{ story.many }}. That rate applies only to those that {{ story.have }}.

  false_alarms:
    ask: How many of the other {{ story.many }} are {{ story.flagged }}?
    kind: count
    answer: population * chain_rule([complement(prior), false_alarm])
    hints: First count the {{ story.many }} on the lower branch.
    mistakes:
      rate_applied_to_everything: population * false_alarm
        => This looks like {{ percent(false_alarm) }} of all the {{ story.many }}. First take away those that {{ story.have }}.
      misses_for_false_alarms: cases * (1 - hit) => This looks like the {{ story.many }} that {{ story.have }} but are {{ story.passed }}.

  posterior:
    ask: One of the {{ story.many }} that are {{ story.flagged }} is picked at random. What is the probability that it {{ story.has }}?
    kind: probability
    answer: normalize([hits, false_alarms])[0]
    hints: How many {{ story.many }} are {{ story.flagged }} in all, and how many of them rightly?
    mistakes:
      inverse: hit
        => This looks like a share of the {{ story.many }} that {{ story.have }}. The question picks among those that are
        {{ story.flagged }}.
      forgot_to_normalise: hits / population
        => This looks like a share of all the {{ story.many }}. Divide by the number that are {{ story.flagged }} instead.
      odds: hits / false_alarms => This looks like one count divided by the other. Divide by the sum of the two counts.
      complement: false_alarms / (hits + false_alarms) => This looks like the share that are false alarms.

solution: |
  Fill in the tree from left to right. On the upper branch,
  ${{ cases }} \times {{ hit }} = {{ hits }}$ are {{ story.flagged }}. On the lower one,
  ${{ rest }} \times {{ false_alarm }} = {{ false_alarms }}$ are.

  {{ frequency_tree(population, prior, hit, false_alarm, who=story.many, causes=story.causes, results=[story.flagged, story.passed]) }}

  The {{ story.one }} that was picked is in one of the two marked boxes, so the probability that it
  {{ story.has }} is

  $$\frac{ {{ hits }} }{ {{ hits }} + {{ false_alarms }} } {{ working(posterior) }}$$

  This is Bayes' theorem with every term multiplied by {{ population }}.

explore: medical-test(prevalence=prior, sensitivity=hit)
