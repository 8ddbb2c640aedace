format: 1
title: What can be a CDF?
order: 90

params:
  gentle: sample([0, 0.2, 0.4, 0.5, 0.7, 1.2, 1.5, 1.8, 2], 3)
  steep: >
    [pick([2.5, 3, 4]), pick([-0.5, -1, -2])]
  start: between(0.1, 0.4, 0.1)
  slope: between(0.2, 0.5, 0.1)
  # Three CDFs and two that turn back; then a wrong start and a wrong end.
  formulas: sample([[0, a, 1 - a] for a in gentle + steep] + [[start, slope, 1 - start - slope], [0, slope, pick([0.2, 0.4, 1, 1.5])]], 4)
  candidates: dict(zip("ABCD", formulas))
  faults: >
    {name: cdf_faults([(0, 1, formula)]) for name, formula in candidates.items()}
  weight: between(0.1, 0.9, 0.1)
  density: >
    [(0, 1, pick([[weight, 0, 3 - 3 * weight], [0, 2 * weight, 3 - 3 * weight]]))]
  y: between(0.2, 0.9, 0.1)

statement: |
  A continuous variable $X$ has a density, and always lies between 0 and 1. Four formulas are
  proposed for its cumulative distribution function, $F(x) = P(X \le x)$, on $0 \le x \le 1$.

  {{ table(["Formula", "$F(x)$"], [[name, f"${polynomial(formula)}$"] for name, formula in candidates.items()]) }}

  Another variable, $Y$, also lies between 0 and 1. There, its CDF is known to be

  $$G(y) = {{ polynomial(cdf_curve(density)[0].coefficients, "y") }}$$

parts:
  valid:
    ask: Which of the formulas could be the CDF of $X$?
    kind: set
    names: [A, B, C, D]
    answer: >
      [name for name in faults if not faults[name]]
    weight: 2
    hints:
      - What must $F(0)$ and $F(1)$ be?
      - A CDF never falls. Each slope $F'(x)$ here is linear, so it is enough to check it at both ends.
    mistakes:
      slope_not_checked: >
        [name for name in faults if set(faults[name]) <= {"decreases"}] when ["decreases"] in faults.values()
        => This looks as if only the two ends were checked. A CDF can never fall on the way.
      start_not_checked: >
        [name for name in faults if set(faults[name]) <= {"does not start at 0"}] when ["does not start at 0"] in faults.values()
        => This looks as if $F(0)$ was not checked. $X$ is never below 0, so $F(0)$ must be 0.
      end_not_checked: >
        [name for name in faults if set(faults[name]) <= {"does not end at 1"}] when ["does not end at 1"] in faults.values()
        => This looks as if $F(1)$ was not checked. $X$ is never above 1, so $F(1)$ must be 1.

  above:
    ask: What is $P(Y > {{ y }})$?
    kind: probability
    answer: complement(density_cdf(density, y))
    hints: $G$ already gives probabilities, so there is nothing to integrate.
    mistakes:
      complement: density_cdf(density, y) => This looks like $G({{ y }})$, which is $P(Y \le {{ y }})$.
      cdf_integrated: area([(y, 1, cdf_curve(density)[0].coefficients)])
        => This looks like an integral of $G$. $G$ is a CDF, so its values are probabilities already.

  height:
    ask: What is the density of $Y$ at $y = {{ y }}$?
    kind: number
    answer: density_at(density, y)
    hints: The CDF is the integral of the density, so go the other way.
    mistakes:
      cdf_for_density: density_cdf(density, y) => This looks like $G({{ y }})$. The density is the slope of the CDF, not its height.
      probability_for_density: 0 => This looks like $P(Y = {{ y }})$. A density is not the probability of a point.

solution: |
  The CDF of $X$ must start at 0, end at 1 and never fall. Each slope is linear in $x$, so it is
  least at one of the ends.

  {{ table(["", "$F(0)$", "$F(1)$", "Least slope", "CDF?"], [[name, f[0], sum(f), min(f[1], f[1] + 2 * f[2]), text(name in valid)] for name, f in candidates.items()]) }}

  For $Y$, the CDF gives the probability at once:

  $$P(Y > {{ y }}) = 1 - G({{ y }}) = 1 - {{ 1 - above }} = {{ above }}$$

  {{ cdf_plot(corners(cdf_curve(density)), at=y, x_label="y") }}

  The density is the slope of the CDF, $G'(y) = {{ polynomial(density[0][2], "y") }}$, which is
  {{ height }} at $y = {{ y }}$.
