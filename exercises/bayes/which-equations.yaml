format: 1
title: Which equations always hold?
order: 90

params:
  names: shuffle(pick(["ABC", "RST", "XYZ"]))
  a: names[0]
  b: names[1]
  c: names[2]
  # Each equation has its reason.
  rules:
    - (f"P({a} \mid {b}) = P({b} \mid {a})\,P({a}) / P({b})", "This is Bayes' theorem")
    - (f"P({a} \mid {b}, {c}) = P({b} \mid {a}, {c})\,P({a} \mid {c}) / P({b} \mid {c})", f"This is Bayes' theorem, with {c} given throughout")
    - (f"P({a}, {b} \mid {c}) = P({a} \mid {b}, {c})\,P({b} \mid {c})", f"This is the chain rule, with {c} given throughout")
    - (f"P({a}, {b}, {c}) = P({c})\,P({a} \mid {c})\,P({b} \mid {a}, {c})", "This is the chain rule")
    - (f"P({a}) = P({a}, {b}) + P({a}, \neg {b})", "This is the law of total probability")
    - (f"P({a} \mid {c}) + P(\neg {a} \mid {c}) = 1", "An event and its complement sum to 1 under the same condition")
  assuming:
    - (f"P({a}, {b} \mid {c}) = P({a} \mid {c})\,P({b} \mid {c})", f"It needs {a} and {b} to be independent given {c}")
    - (f"P({a}, {b}, {c}) = P({a})\,P({b} \mid {a})\,P({c} \mid {b})", f"It needs {a} and {c} to be independent given {b}")
    - (f"P({a} \mid {b}, {c}) = P({b} \mid {a}, {c})\,P({a}) / P({b})", f"The condition {c} is missing from two of the factors")
  slips:
    - (f"P({a} \mid {b}) + P({a} \mid \neg {b}) = 1", "Probabilities under different conditions need not sum to 1")
    - (f"P({c}) = P({c} \mid {b}) + P({c} \mid \neg {b})", "Each case has to be weighted by its probability")
    - (f"P({b} \mid {c}) = P({c} \mid {b})\,P({c}) / P({b})", "The two marginals have changed places")
  right: between(2, 4)
  shown: shuffle(sample(rules, right) + sample(assuming + slips, 6 - right))

statement: |
  {{ words([f"${name}$" for name in sorted(names)]) }} are events, and every combination of them has a
  probability above 0. Nothing is known to be independent.

parts:
  hold:
    ask: Which of these equations hold, whatever the probabilities?
    kind: selection
    shuffle: no
    options: >
      {n: f"${each[0]}$" for n, each in enumerate(shown, 1)}
    answer: [n for n, each in enumerate(shown, 1) if each in rules]
    hints:
      - Write each conditional probability as a ratio, $P(U \mid V) = P(U, V) / P(V)$, and see what cancels.
      - A rule stays true if the same event is added after the bar in every term.
    mistakes:
      independence_assumed: >
        [n for n, each in enumerate(shown, 1) if each not in slips]
        => This looks as if a condition could be dropped from a factor. That needs an independence, and none is known.

solution: |
  {{ bullets([f"${each[0]}$ **{'holds' if each in rules else 'can fail'}**. {each[1]}." for each in shown]) }}
