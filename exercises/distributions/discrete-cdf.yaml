format: 1
title: Reading a discrete CDF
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
    hints: Which value of $X$ does $F({{ k }})$ count that $F({{ k - 1 }})$ does not?
    mistakes:
      cdf_for_mass: totals[k] => This looks like $F({{ k }})$, which also counts every smaller value.
      wrong_jump_read: masses[k + 1]
        => This looks like $F({{ k + 1 }}) - F({{ k }})$, which is $P(X = {{ k + 1 }})$. Subtract the entry before $F({{ k }})$ instead.

  at_least:
    ask: What is $P(X \ge {{ k }})$?
    kind: probability
    answer: complement(discrete_cdf(masses, k)) + mass
    hints: List the values of $X$ that the event leaves out. Which entry of the table counts just those?
    mistakes:
      end_left_out: 1 - totals[k] => This looks like $P(X > {{ k }})$. The event includes {{ k }} itself.
      complement: any_of([totals[k - 1], totals[k]])
        => This looks like a value of $F$, which is the probability of being at most some number. For "at least", take a complement.

  within:
    ask: What is $P({{ low }} \le X \le {{ high }})$?
    kind: probability
    answer: discrete_cdf(masses, high) - discrete_cdf(masses, low - 1)
    hints: Start from $F({{ high }})$, and take away the values that are too small.
    mistakes:
      end_left_out: totals[high] - totals[low] => This looks like $F({{ high }}) - F({{ low }})$, which takes away {{ low }} itself too.
      lower_end_ignored: totals[high] => This looks like $F({{ high }})$, which also counts the values below {{ low }}.

  halfway:
    ask: What is $F({{ step + 0.5 }})$?
    kind: probability
    answer: discrete_cdf(masses, step + 0.5)
    hints: Which of the values that $X$ can take are at most {{ step + 0.5 }}?
    mistakes:
      slope_drawn_between_jumps: (totals[step] + totals[step + 1]) / 2
        => This looks like the average of two entries. $X$ takes no value between whole numbers, so $F$ stays flat between them.
      next_value_counted: totals[step + 1] => This looks as if the value {{ step + 1 }} was counted, though it is above {{ step + 0.5 }}.
      mass_for_cdf: 0 => This looks like $P(X = {{ step + 0.5 }})$. The CDF counts everything up to there.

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
