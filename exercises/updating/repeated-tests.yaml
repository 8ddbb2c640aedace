format: 1
title: One test after another
order: 10

stories:
  - {setting: A clinic tests people for an infection., one: person, many: people, have: are infected}
  - {setting: A water company tests pipes for leaks., one: pipe, many: pipes, have: leak}
  - {setting: A gallery tests old prints for forgery., one: print, many: prints, have: are forged}
  - {setting: A vet tests cows for a parasite., one: cow, many: cows, have: carry it}

params:
  prevalence: between(0.01, 0.15, 0.01)
  sensitivity: between(0.7, 0.95, 0.05)
  false_alarm: pick([0.05, 0.08, 0.1, 0.12, 0.15, 0.2])
  results: pick(["++-", "+-+", "+++", "-++"], weights=[3, 1, 1, 1])
  said: >
    ["positive" if result == "+" else "negative" for result in results]
  likelihoods: >
    [[sensitivity, false_alarm] if result == "+" else [1 - sensitivity, 1 - false_alarm]
     for result in results]

require:
  - distinct([prevalence, false_alarm, 1 - sensitivity])

statement: |
  {{ story.setting }} Of these {{ story.many }}, {{ percent(prevalence) }} {{ story.have }} ($D$).
  The test is positive with probability {{ sensitivity }} given $D$, and with probability
  {{ false_alarm }} given $\neg D$.

  One {{ story.one }} is picked at random and tested three times. The results are independent of
  each other given $D$, and also given $\neg D$.

parts:
  first:
    ask: The first result is {{ said[0] }}. What is the probability of $D$ now?
    kind: probability
    answer: after_tests(prevalence, sensitivity, false_alarm, results[0])
    hints: Weight the probability of this result under $D$ and under $\neg D$ by their priors.
    mistakes:
      inverse: likelihoods[0][0] => This looks like the probability of the result given $D$. The question is the other way round.
      forgot_to_normalise: prevalence * sensitivity when results[0] == "+"
        => This looks like $P(D, +)$. It still has to be divided by $P(+)$.

  second:
    ask: The second result is {{ said[1] }}. What is the probability of $D$ after both?
    kind: probability
    answer: after_tests(first, sensitivity, false_alarm, results[1])
    hints:
      - Your last posterior is the prior for this result.
      - The denominator changes too, since it is weighted by the new prior.
    mistakes:
      first_prior_reused: after_tests(prevalence, sensitivity, false_alarm, results[1])
        => This looks like an update of the original prior, which forgets the first result.
      errors_multiplied: 1 - false_alarm ** 2 when results[:2] == "++"
        => This looks like 1 minus the chance of two false alarms, which ignores how rare $D$ is.
      posteriors_combined: any_of([first ** 2, 1 - (1 - first) ** 2]) when results[:2] == "++"
        => This looks as if two posteriors were combined like independent events. Use the first posterior as the prior for the second result
        instead.
      base_rate_ignored: after_tests(0.5, sensitivity, false_alarm, results[:2])
        => This looks as if $D$ and $\neg D$ were taken to be equally common at the start.

  third:
    ask: The third result is {{ said[2] }}. What is the probability of $D$ after all three?
    kind: probability
    answer: after_tests(second, sensitivity, false_alarm, results[2])
    hints: Update once more. A negative result has probability $1 - P(+ \mid D)$ given $D$.
    mistakes:
      first_prior_reused: after_tests(prevalence, sensitivity, false_alarm, results[2]) when results[:2] == "++"
        => This looks like an update of the original prior, which forgets two results.
      results_cancelled: after_tests(prevalence, sensitivity, false_alarm, "+") when results != "+++"
        => This looks like the posterior after one positive result alone. A negative and a positive result do not cancel, because they
        change the odds by different factors. Update on each in turn.
      negative_taken_as_positive: after_tests(second, sensitivity, false_alarm, "+") when results[2] == "-"
        => This looks like the update for a positive result. Use the complements of both rates.

solution: |
  Each posterior is the next prior. With prior $p$, and a result whose probability is $a$ given $D$
  and $b$ given $\neg D$, the posterior is

  $$\frac{a\,p}{a\,p + b\,(1 - p)}$$

  {{ table(["Test", "$p$", "$a$", "$b$", "Posterior"], [[f"${result}$", p, *pair, q] for result, p, pair, q in zip(results, [prevalence, first, second], likelihoods, [first, second, third])], digits=4) }}

  One update on all three results gives the same. Their probability is
  ${{ join(transpose(likelihoods)[0], " \times ") }}$ given $D$, and
  ${{ join(transpose(likelihoods)[1], " \times ") }}$ given $\neg D$. Those products are the same in
  any order, and so is the last posterior.

explore: medical-test
