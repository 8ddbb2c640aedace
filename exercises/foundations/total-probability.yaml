format: 1
title: Adding up over a partition
order: 60

stories: # the cases run from the lowest rate to the highest
  - {setting: A workshop buys each of its bolts from one of three suppliers., one: bolt, group: Supplier, cases: [north, east, west],
     first: comes from the north supplier, state: faulty}
  - {setting: A shop sends each of its parcels by one of three routes., one: parcel, group: Route, cases: [air, rail, road],
     first: goes by air, state: late}
  - {setting: An airline sells each of its tickets at one of three fares., one: ticket, group: Fare, cases: [saver, standard, flexible],
     first: is sold at the saver fare, state: refunded}
  - {setting: An orchard grows each of its apples in one of three fields., one: apple, group: Field, cases: [upper, middle, lower],
     first: comes from the upper field, state: blemished}

params:
  shares: random_distribution(3, step=0.05, least=0.1)
  rates: sorted([n / 100 for n in sample(range(1, 16), 3)])
  joints: joint_probabilities(shares, rates)

statement: |
  {{ story.setting }} The table gives each {{ story.group.lower() }}'s share of all the
  {{ story.one }}s, and the percentage of its own {{ story.one }}s that are {{ story.state }}.

  {{ table([story.group, "Share", capitalized(story.state)], [[case, percent(share), percent(rate)] for case, share, rate in zip(story.cases, shares, rates)]) }}

  One {{ story.one }} is picked at random from them all.

parts:
  joint:
    ask: What is the probability that it {{ story.first }} **and** is {{ story.state }}?
    kind: probability
    answer: joints[0]
    hints: Of 10,000 {{ story.one }}s, how many belong to that row? How many of those are {{ story.state }}?
    mistakes:
      conditional_for_joint: rates[0] => This looks like the rate within one row. Only some {{ story.one }}s belong to that row.
      added_for_multiplied: shares[0] + rates[0]
        => This looks like the share plus the rate. The rate applies only to that share, so multiply the two.

  total:
    ask: What is the probability that it is {{ story.state }}?
    kind: probability
    answer: disjoint_union([joint, *joints[1:]])
    weight: 2
    hints:
      - There are three ways to be {{ story.state }}, one for each row, and they exclude each other.
      - Multiply each row's rate by its share, and add the three products.
    mistakes:
      likelihoods_added: sum(rates) => This looks like the sum of the rates. Weight each by its share first.
      weights_ignored: sum(rates) / 3
      case_left_out: any_of([sum(two) for two in combinations(joints, 2)]) => This looks as if one of the three rows was left out.

solution: |
  Each row gives one way to be {{ story.state }}. Its probability is the share times the rate:

  {{ bullets([f"{case}: ${share} \times {rate} = {p}$" for case, share, rate, p in zip(story.cases, shares, rates, joints)]) }}

  The first of these answers part 1. Every {{ story.one }} belongs to exactly one row, so the law of
  total probability adds the three:

  $${{ join(joints, " + ") }} = {{ total }}$$

  The same in counts:

  {{ tree((f"{story.one}s", 10000, [(case, 10000 * share, [(story.state, 10000 * p), (f"not {story.state}", 10000 * (share - p))]) for case, share, p in zip(story.cases, shares, joints)]), marked=[story.state]) }}
