# Try it:   grader show NAME.yaml --seed 1 --solution
# Test it:  grader check NAME.yaml
format: 1
title: "TITLE"
topic: bayes
difficulty: easy # easy, medium or hard

# One cover story is drawn for each problem, and is called `story`.
stories:
  - items: bolts
    flaw: bent
  - items: mugs
    flaw: chipped

# Params are worked out in order. Decimals are exact.
params:
  share: between(0.20, 0.80, 0.05) # low, high, step
  old_rate: between(0.06, 0.20, 0.01)
  new_rate: pick([0.01, 0.02, 0.03, 0.04, 0.05])

# The numbers are drawn again until these hold.
require:
  - share != 0.5

# Text is Markdown, with $TeX$ and {{ expressions }}.
statement: |
  An old machine makes {{ percent(share) }} of a factory's {{ story.items }}, and a new machine
  makes the rest. Of the old machine's {{ story.items }}, {{ percent(old_rate) }} are
  {{ story.flaw }}; of the new machine's, {{ percent(new_rate) }}. One is picked at random.

parts:
  flawed:
    ask: What is the probability that it is {{ story.flaw }}?
    kind: probability
    answer: total_probability([share, 1 - share], [old_rate, new_rate])
    hints:
      - Weight each machine's rate by its share of the output.
    # What a wrong method gives, and what the student is told.
    mistakes:
      weights_ignored: (old_rate + new_rate) / 2 => This looks like a plain average of the rates.
  old:
    ask: It is {{ story.flaw }}. What is the probability that the old machine made it?
    kind: probability
    answer: bayes(share, old_rate, flawed) # names the part above, so an error there carries
    diagnose: yes # recognises the usual mistakes with Bayes' theorem

solution: |
  Let $F$ mean that it is {{ story.flaw }}, and $O$ that the old machine made it.

  $$P(F) = {{ share }} \times {{ old_rate }} + {{ 1 - share }} \times {{ new_rate }}
  {{ equals(flawed) }}$$

  $$P(O \mid F) = \frac{ {{ share }} \times {{ old_rate }} }{ {{ flawed }} } {{ working(old) }}$$
