format: 1
title: A formula for many tests
difficulty: hard
order: 30

stories:
  - {one: A person, has: has a disease}
  - {one: A weld, has: is cracked}
  - {one: A water sample, has: is polluted}
  - {one: A memory chip, has: is faulty}

params:
  hit: between(0.6, 0.95, 0.05)
  alarm: between(0.1, 0.35, 0.05)
  sure: pick([0.9, 0.99, 0.999])
  rare: pick([0.0001, 0.001, 0.01, 0.05, 0.2])
  enough: ceil(log(odds(sure) / odds(rare)) / log(hit / alarm))

require:
  - hit + alarm != 1
  - after_tests(rare, hit ** (enough - 1), alarm ** (enough - 1)) < sure
  - after_tests(rare, hit ** enough, alarm ** enough) > sure

statement: |
  {{ story.one }} {{ story.has }} ($D$) with prior probability $p$. A test is positive with
  probability {{ hit }} when $D$ holds, and with probability {{ alarm }} when it does not. The test
  is repeated, and its results are conditionally independent given $D$, and also given $\neg D$.

parts:
  all_positive:
    ask: All of $n$ tests are positive. Write the posterior probability of $D$ in terms of $p$ and $n$.
    kind: formula
    symbols: {p: probability, n: count}
    answer: p * {{ hit }}^n / (p * {{ hit }}^n + (1 - p) * {{ alarm }}^n)
    hints:
      - Find the probability of $n$ positive results when $D$ holds, and when it does not.
      - Then use Bayes' theorem once, with all the results as the evidence.
    mistakes:
      posteriors_combined: (p * {{ hit }} / (p * {{ hit }} + (1 - p) * {{ alarm }}))^n
        => This looks like the posterior after one test, raised to the power $n$. That would fall with each positive result. Use the first
        posterior as the prior for the second result instead.
      prior_counted_more_than_once: (p * {{ hit }})^n / ((p * {{ hit }})^n + ((1 - p) * {{ alarm }})^n)
        => This looks as if the prior was counted once for each test. It counts only once.
      independence_assumed: p * {{ hit }}^n / (p * {{ hit }} + (1 - p) * {{ alarm }})^n
        => This looks as if the denominator was $P(+)^n$. The results are independent only once it is known whether $D$ holds, so raise the
        likelihood in each of the two cases.

  mixed_odds:
    ask: >
      Instead, $k$ tests are positive and $m$ are negative. Write the posterior odds of $D$, that is,
      its probability divided by that of $\neg D$, in terms of $p$, $k$ and $m$.
    kind: formula
    symbols: {p: probability, k: count, m: count}
    answer: p * {{ hit }}^k * {{ 1 - hit }}^m / ((1 - p) * {{ alarm }}^k * {{ 1 - alarm }}^m)
    hints: Write Bayes' theorem for $D$ and for $\neg D$, and divide. The denominators cancel.
    mistakes:
      evidence_left_out: p * {{ hit }}^k / ((1 - p) * {{ alarm }}^k)
        => This looks as if the negative results were left out. They are evidence too.
      probability_for_odds: p * {{ hit }}^k * {{ 1 - hit }}^m / ({{ alarm }}^k * {{ 1 - alarm }}^m)
        => This looks as if the prior probability was used where the prior odds belong.
      results_cancelled: p / (1 - p) * ({{ hit }} / {{ alarm }})^(k - m)
        => This looks as if each negative result undid one positive result. A negative result has a likelihood ratio of its own.

  tests_needed:
    ask: Let $p = {{ rare }}$. How many positive results in a row first bring the posterior above {{ sure }}?
    kind: count
    answer: enough
    hints: Each positive result multiplies the odds by the same number. What odds do you need?

solution: |
  Given $D$, the results are independent, so $n$ positive ones have probability ${{ hit }}^n$. Given
  $\neg D$ they have probability ${{ alarm }}^n$. By Bayes' theorem, the posterior is

  $$\frac{p \cdot {{ hit }}^n}{p \cdot {{ hit }}^n + (1 - p) \cdot {{ alarm }}^n}$$

  In odds the denominator cancels, and each result multiplies the prior odds by its likelihood ratio:

  $$\frac{p}{1 - p} \cdot \left(\frac{ {{ hit }} }{ {{ alarm }} }\right)^k \cdot \left(\frac{ {{ 1 - hit }} }{ {{ 1 - alarm }} }\right)^m$$

  With $p = {{ rare }}$ the odds begin at ${{ fraction(odds(rare)) }}$, and must pass {{ odds(sure) }}.
  After {{ enough - 1 }} positive {{ plural(enough - 1, "result") }} they are about
  {{ rounded(odds(rare) * (hit / alarm) ** (enough - 1)) }}, and after {{ enough }} they are about
  {{ rounded(odds(rare) * (hit / alarm) ** enough) }}.
