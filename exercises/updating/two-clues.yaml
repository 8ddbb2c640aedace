format: 1
title: Combining two pieces of evidence
order: 20

stories:
  - {cause: a patient has measles, first: the patient has a fever, second: the patient has a rash, letters: MFR}
  - {cause: a message is spam, first: it holds a link, second: it mentions money, letters: SLM}
  - {cause: there is a burglary, first: the door sensor trips, second: the window sensor trips, letters: BDW}
  - {cause: a weld is cracked, first: the X-ray shows a line, second: the ultrasound shows an echo, letters: CXU}
  - {cause: a wall is ahead, first: the laser reports it, second: the camera reports it, letters: WLC}
  - {cause: a well is polluted, first: the nitrate test is positive, second: the bacteria test is positive, letters: WNB}
  - {cause: a disk is failing, first: it is slow, second: it is noisy, letters: FSN}

params:
  letters: pick([story.letters, "HAB"])
  h: letters[0]
  a: letters[1]
  b: letters[2]
  asked: >
    event({h: flip()})
  first: >
    event({a: flip()})
  second: >
    event({b: flip()})
  edges: >
    [(h, a), (h, b)]

statement: |
  Write ${{ h }}$ for "{{ story.cause }}", ${{ a }}$ for "{{ story.first }}" and ${{ b }}$ for
  "{{ story.second }}". ${{ a }}$ and ${{ b }}$ are conditionally independent given ${{ h }}$. They need
  not be independent while ${{ h }}$ is unknown.

  You observe ${{ first }}$, and then ${{ second }}$. You may begin an expression with $\alpha$ (type
  `alpha`), which stands for whatever makes it sum to 1 over the two values of ${{ h }}$.

parts:
  together:
    ask: Write $P({{ asked }} \mid {{ first }}, {{ second }})$, starting from the prior $P({{ h }})$.
    kind: derivation
    names: list((h, a, b))
    graph: edges
    of: P({{ asked }} | {{ first }}, {{ second }})
    using:
      - P({{ h }})
      - P({{ a }})
      - P({{ b }})
      - P({{ a }} | {{ h }})
      - P({{ b }} | {{ h }})
    answer: α P({{ asked }}) P({{ first }} | {{ asked }}) P({{ second }} | {{ asked }})
    hints:
      - Use Bayes' theorem with both observations as the evidence.
      - Conditional independence splits the likelihood into two factors. It does not split the denominator.
    mistakes:
      independence_assumed: P({{ asked }}) P({{ first }} | {{ asked }}) P({{ second }} | {{ asked }}) / (P({{ first }}) P({{ second }}))
        => This looks as if the denominator was split into a product. The clues are independent only given ${{ h }}$. While it is unknown,
        one clue makes the other more or less likely.
      prior_counted_more_than_once: α P({{ asked }})^2 P({{ first }} | {{ asked }}) P({{ second }} | {{ asked }})
        => This looks as if two posteriors were multiplied, which counts the prior twice.
      prior_left_out: α P({{ first }} | {{ asked }}) P({{ second }} | {{ asked }})
        => This looks like the likelihoods alone. Weight them by the prior.

  in_turn:
    ask: Write the same probability, starting from the posterior $P({{ h }} \mid {{ first }})$ that you had after the first clue.
    kind: derivation
    names: list((h, a, b))
    graph: edges
    of: P({{ asked }} | {{ first }}, {{ second }})
    using:
      - P({{ b }})
      - P({{ h }} | {{ a }})
      - P({{ b }} | {{ h }})
    answer: α P({{ asked }} | {{ first }}) P({{ second }} | {{ asked }})
    hints: Use Bayes' theorem for the second clue, with the first given throughout.
    mistakes:
      denominator_not_conditioned: P({{ asked }} | {{ first }}) P({{ second }} | {{ asked }}) / P({{ second }})
        => This looks as if it was divided by $P({{ second }})$. The first clue has changed how likely the second is, so the denominator
        must change too.

solution: |
  By Bayes' theorem, and then by conditional independence,

  $$P({{ asked }} \mid {{ first }}, {{ second }}) = \alpha\,P({{ asked }})\,P({{ first }}, {{ second }} \mid {{ asked }})
  = \alpha\,P({{ asked }})\,P({{ first }} \mid {{ asked }})\,P({{ second }} \mid {{ asked }})$$

  Here $1 / \alpha$ is $P({{ first }}, {{ second }})$, the same product summed over both values of
  ${{ h }}$. It is not $P({{ first }})\,P({{ second }})$.

  The first two factors are proportional to $P({{ asked }} \mid {{ first }})$. So, with a new $\alpha$,

  $$P({{ asked }} \mid {{ first }}, {{ second }}) = \alpha\,P({{ asked }} \mid {{ first }})\,P({{ second }} \mid {{ asked }})$$

  The posterior after one clue is the prior for the next. A product is the same in any order, so
  the order of the clues does not matter.
