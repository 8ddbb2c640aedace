format: 1
title: A naive Bayes classifier
order: 140

stories: # every feature is commoner in the first class
  - {one: email, classes: [spam, genuine], features: [has a link, mentions a prize, is from a stranger]}
  - {one: mushroom, classes: [poisonous, edible], features: [has white gills, has a ring, smells sour]}
  - {one: review, classes: [fake, honest], features: [gives five stars, is very short, is from a new account]}

params:
  prior: pick([0.1, 0.2, 0.25, 0.3, 0.4])
  first: sample([0.4, 0.6, 0.7, 0.8, 0.9], 3)
  second: sample([0.05, 0.1, 0.15, 0.2, 0.3], 3)
  present: shuffle([yes, no, flip(0.7)])
  terms: >
    [[p if seen else 1 - p for p, seen in zip(column, present)] for column in (first, second)]
  many: between(10, 60)

statement: |
  A classifier decides whether each {{ story.one }} is {{ story.classes[0] }} ($C$) or
  {{ story.classes[1] }} ($\neg C$). Its prior is $P(C) = {{ prior }}$. It is a **naive Bayes** model:
  it takes the features to be independent of each other, given the class.

  {{ table([f"The {story.one} …", "Given $C$", "Given $\neg C$", "Observed"], zip(story.features, first, second, [text(seen) for seen in present])) }}

  The last column says which features one new {{ story.one }} has. Call this observation $o$.

parts:
  with_class:
    ask: What is $P(C, o)$?
    kind: probability
    answer: chain_rule([prior, *terms[0]])
    hints:
      - Multiply the prior by one factor for each feature.
      - A feature that is absent is evidence too. Its factor is 1 minus the number in the table.
    mistakes:
      prior_left_out: prod(terms[0]) => This looks like $P(o \mid C)$. Multiply it by the prior.
      absence_ignored: prior * prod([p for p, seen in zip(first, present) if seen])
        => This looks as if only the features that are present gave a factor. An absent one gives 1 minus its probability.
      complement_forgotten: prior * prod(first)
        => This looks as if all three features were present. An absent one gives 1 minus its probability.

  without_class:
    ask: What is $P(\neg C, o)$?
    kind: probability
    answer: chain_rule([1 - prior, *terms[1]])
    mistakes:
      prior_left_out: prod(terms[1]) => This looks like $P(o \mid \neg C)$. Multiply it by $P(\neg C)$.
      complement_of_the_condition: (1 - prior) * prod([1 - p for p in terms[0]])
        => This looks as if each probability given $\neg C$ were 1 minus that given $C$. Use the column for $\neg C$.

  posterior:
    ask: What is the probability that this {{ story.one }} is {{ story.classes[0] }}?
    kind: probability
    answer: normalize([with_class, without_class])[0]
    hints: Your two answers add up to $P(o)$.
    mistakes:
      forgot_to_normalise: with_class => This looks like $P(C, o)$. It still has to be divided by $P(o)$.
      base_rate_ignored: normalize([prod(each) for each in terms])[0] => This looks as if the two classes were taken to be equally common.

  parameters:
    ask: How many free parameters does such a classifier have with two classes and {{ many }} yes-or-no features?
    kind: count
    answer: 1 + many * cpt_parameters(2, [2])
    hints: Count the numbers that this problem had to give you for three features.
    mistakes:
      prior_left_out: 2 * many => This looks like the features' numbers alone. The class has a prior too.
      full_table: joint_parameters(many + 1)
        => This looks like a full joint table. Given the class, each feature needs only its own probability.

solution: |
  Given the class, the features are independent, so their probabilities multiply. An absent feature
  gives 1 minus its number in the table.

  - $P(C, o) = {{ join([prior, *terms[0]], " \times ") }} = {{ with_class }}$
  - $P(\neg C, o) = {{ join([1 - prior, *terms[1]], " \times ") }} = {{ without_class }}$

  $$P(C \mid o) = \frac{ {{ with_class }} }{ {{ with_class }} + {{ without_class }} } {{ equals(posterior) }}$$

  The model needs the prior, and two numbers for each feature: $1 + 2 \times {{ many }} = {{ parameters }}$.
  A full joint table would need $2^{{ many + 1 }} - 1$.
