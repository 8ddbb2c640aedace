format: 1
title: Scaling a curve into a density
order: 60

stories:
  - {what: "the lifetime of a battery, in years"}
  - {what: "the depth of a fall of snow, in centimetres"}
  - {what: "the wait for a lift, in minutes"}
  - {what: "the distance of a delivery, in kilometres"}

params:
  end: between(3, 6)
  k: between(1, 6)
  shape: pick([[k, 1], [k, 2], [end + k - 1, -1], [k, 0, 1], [k, 0, 3], [0, k, 1], [0, end, -1]])
  low: between(1, end - 1)
  high: between(low + 0.5, end, 0.5)
  curve: >
    [(0, end, shape)]
  primitive: >
    [0] + [c / (n + 1) for n, c in enumerate(shape)]
  below_low: area([(0, low, shape)])
  below_high: area([(0, high, shape)])

require: # or two mistakes would look alike
  - (high - low) / end != constant * abs(density_at(curve, high) - density_at(curve, low))
  - end * density_at(curve, end) != sum([density_at(curve, x) for x in range(end + 1)])

statement: |
  $X$ is {{ story.what }}. For $0 \le x \le {{ end }}$ its density is

  $$f(x) = c \, ({{ polynomial(shape) }})$$

  where $c$ is a constant. Everywhere else the density is 0.

parts:
  constant:
    ask: What is $c$?
    kind: number
    answer: normalizing_constant(curve)
    hints:
      - The whole area under a density is 1.
      - Integrate ${{ polynomial(shape) }}$ from 0 to {{ end }}. Then $c$ times that must be 1.
    mistakes:
      constant_not_inverted: area(curve)
        => This looks like the integral of the expression in brackets. $c$ times that integral must be 1, so take its reciprocal.
      summed_over_whole_numbers: 1 / sum([density_at(curve, x) for x in range(end + 1)]) when shape[-1] > 0 or shape[0] > 0
        => This looks like a sum over whole values of $x$. $X$ is continuous, so integrate.
      power_not_divided: 1 / (end * density_at(curve, end)) if density_at(curve, end) else None
        => This looks as if $x^n$ was integrated to $x^{n+1}$, without dividing by $n + 1$, or as if the area were a rectangle's.

  chance:
    ask: What is $P({{ low }} \le X \le {{ high }})$?
    kind: probability
    answer: constant * area([(low, high, shape)])
    hints: Integrate $f$ over the interval. The antiderivative is the one that you found for $c$.
    mistakes:
      lower_end_ignored: constant * below_high => This looks like $P(X \le {{ high }})$. Subtract the area to the left of {{ low }}.
      heights_subtracted: constant * abs(density_at(curve, high) - density_at(curve, low))
        => This looks like a difference of two heights of $f$. A probability is an area under it.
      uniform_assumed: (high - low) / end => This looks like the interval's share of the range, which is right only for a flat density.

solution: |
  An antiderivative of the bracket is

  $$G(x) = {{ polynomial(primitive) }}$$

  The whole area is $c \, (G({{ end }}) - G(0)) = {{ area(curve) }} \, c$. It must be 1, so
  $c {{ working(constant) }}$.

  {{ density_plot(corners([(0, end, [constant * c for c in shape])]), shade=[low, high]) }}

  The shaded area is $c \, (G({{ high }}) - G({{ low }}))$:

  $${{ fraction(constant) }} \left( {{ below_high }} - {{ below_low }} \right) {{ working(chance) }}$$
