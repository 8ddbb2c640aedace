title: Reading a discrete CDF
topic: distributions
difficulty: medium
order: 30

stories:
  - {counts: empty seats on a shuttle bus}
  - {counts: machines that break down in a week}
  - {counts: people waiting at a ticket office at noon}
  - {counts: seeds in a tray of five that fail to sprout}

params:
  masses: dict(enumerate(random_distribution(6, step=0.01, least=0.04)))
  totals: cumulative(masses)
  k: between(1, 4)
  low: pick([n for n in (1, 2, 3) if n != k])
  high: between(low + 1, 4)
  step: between(0, 4)

statement: |
  $X$ is the number of {{ story.counts }}, a whole number from 0 to 5. The table gives its
  cumulative distribution function, $F(x) = P(X \le x)$.

  {{ table(["$x$", "$F(x)$"], totals.items()) }}

parts:
  mass:
    ask: What is $P(X = {{ k }})$?
    kind: probability
    answer: masses[k]
    hints:
      - Which value of $X$ does $F({{ k }})$ count that $F({{ k - 1 }})$ does not?
    mistakes:
      cdf_for_mass:
        answer: totals[k]
        say: This looks like $F({{ k }})$, which also counts every smaller value.
      next_step:
        answer: masses[k + 1]
        say: This looks like the step after {{ k }}. The mass at a value is the step up to it.

  at_least:
    ask: What is $P(X \ge {{ k }})$?
    kind: probability
    answer: complement(discrete_cdf(masses, k)) + mass
    hints:
      - List the values of $X$ that the event leaves out. Which entry of the table counts just those?
    mistakes:
      end_left_out:
        answer: 1 - totals[k]
        say: This looks like $P(X > {{ k }})$. The event includes {{ k }} itself.
      not_complemented:
        answer: any_of([totals[k - 1], totals[k]])
        say: This looks like a value of $F$, which counts from the bottom up.

  within:
    ask: What is $P({{ low }} \le X \le {{ high }})$?
    kind: probability
    answer: discrete_cdf(masses, high) - discrete_cdf(masses, low - 1)
    hints:
      - Start from $F({{ high }})$, and take away the values that are too small.
    mistakes:
      end_left_out:
        answer: totals[high] - totals[low]
        say: This looks like $F({{ high }}) - F({{ low }})$, which takes away {{ low }} itself too.
      nothing_subtracted:
        answer: totals[high]
        say: This looks like $F({{ high }})$, which also counts the values below {{ low }}.

  halfway:
    ask: What is $F({{ step + 0.5 }})$?
    kind: probability
    answer: discrete_cdf(masses, step + 0.5)
    hints:
      - Which of the values that $X$ can take are at most {{ step + 0.5 }}?
    mistakes:
      interpolated:
        answer: (totals[step] + totals[step + 1]) / 2
        say: This looks like a point on a slope between two entries. A discrete CDF rises only in jumps.
      rounded_up:
        answer: totals[step + 1]
        say: This looks as if the value {{ step + 1 }} was counted, though it is above {{ step + 0.5 }}.
      mass_for_cdf:
        answer: 0
        say: This looks like $P(X = {{ step + 0.5 }})$. The CDF counts everything up to there.

solution: |
  The CDF jumps at each value by that value's probability, and is flat in between.

  {{ cdf_plot([(-1, 0), (0, 0)] + [(x + side, total) for x, total in totals.items() for side in (0, 1)], at=step + 0.5) }}

  The jump at {{ k }} is

  $$P(X = {{ k }}) = {{ totals[k] }} - {{ totals[k - 1] }} = {{ mass }}$$

  "At least {{ k }}" is the complement of "at most {{ k - 1 }}":

  $$P(X \ge {{ k }}) = 1 - {{ totals[k - 1] }} = {{ at_least }}$$

  To keep {{ low }} in the interval, subtract $F({{ low - 1 }})$ from $F({{ high }})$:

  $$P({{ low }} \le X \le {{ high }}) = {{ totals[high] }} - {{ totals[low - 1] }} = {{ within }}$$

  $X$ takes no value between {{ step }} and {{ step + 1 }}, so
  $F({{ step + 0.5 }}) = F({{ step }}) = {{ halfway }}$.
