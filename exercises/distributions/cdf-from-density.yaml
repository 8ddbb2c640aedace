format: 1
title: From a density to its CDF
order: 70

stories:
  - {what: the time that a repair takes, unit: hours}
  - {what: the fuel that a generator burns in a night, unit: litres}
  - {what: the rain that a storm brings, unit: millimetres}
  - {what: the delay to a building job, unit: weeks}

params:
  low: between(0, 4)
  peak: low + between(3, 7)
  high: peak + between(2, 8)
  left: between(low + 1, peak - 1)
  right: between(peak + 1, high - 1)
  density: triangular_density(low, peak, high)
  at_left: density_at(density, left)
  at_right: density_at(density, right)

statement: |
  $X$ is {{ story.what }}, in {{ story.unit }}. Its density $f$ is a triangle. It rises in a
  straight line from 0 at $x = {{ low }}$ to a peak at $x = {{ peak }}$, and falls in a straight line
  to 0 at $x = {{ high }}$. Its cumulative distribution function is $F(x) = P(X \le x)$.

  {{ density_plot(corners(density), y_ticks=no) }}

parts:
  height:
    ask: What is $f({{ peak }})$, the height of the peak?
    kind: number
    unit: per {{ story.unit[:-1] }}
    answer: density_at(density, peak)
    hints: The area of a triangle is half its base times its height. What must this one's be?
    mistakes:
      half_forgotten: 1 / (high - low)
        => This looks like the height of a rectangle of area 1. A triangle with that base and height has only half the area, so the peak
        must be higher.
      density_capped_at_1: 1 => This looks as if the peak had to be 1. It is the area that must be 1.

  rising:
    ask: What is $F({{ left }})$?
    kind: probability
    answer: density_cdf(density, left) * height / density_at(density, peak)
    hints:
      - $F({{ left }})$ is the area to the left of {{ left }}, which is a smaller triangle.
      - Its height is the peak's, scaled by how far {{ left }} is along the way from {{ low }} to {{ peak }}.
    mistakes:
      density_for_cdf: at_left when left - low != 2 => This looks like the height $f({{ left }})$. The CDF is the area up to there.
      peak_height_used: (left - low) * height / 2
        => This looks as if the peak's height was used for the triangle that ends at {{ left }}. That triangle's height is $f({{ left }})$.

  falling:
    ask: What is $F({{ right }})$?
    kind: probability
    answer: complement(interval_probability(density, right, high) * height / density_at(density, peak))
    hints: The area to the right of {{ right }} is a triangle, and is easier to find.
    mistakes:
      complement: interval_probability(density, right, high)
        => This looks like the area to the right of {{ right }}. The CDF is the area to the left.
      first_piece_left_out: interval_probability(density, peak, right)
        => This looks like the area from the peak onwards. The CDF is all the area to the left of {{ right }}, including the part before the
        peak.
      density_for_cdf: at_right when high - right != 2 => This looks like the height $f({{ right }})$. The CDF is the area up to there.

  within:
    ask: What is $P({{ left }} < X < {{ right }})$?
    kind: probability
    answer: falling - rising
    hints: No new area is needed. Use the two values of $F$.
    mistakes:
      lower_end_ignored: falling => This looks like $F({{ right }})$, which also counts everything below {{ left }}.
      area_outside_the_interval: 1 - falling + rising => This looks like the area outside the interval.

solution: |
  The base is {{ high - low }} and the area is 1, so the peak is
  $\frac{2}{ {{ high - low }} } {{ equals(height) }}$ high.

  {{ density_plot(corners(density), shade=[left, right]) }}

  To the left of {{ left }} is a triangle with base {{ left - low }} and height
  ${{ fraction((left - low) / (peak - low)) }} \times {{ fraction(height) }} = {{ fraction(at_left) }}$:

  $$F({{ left }}) = \frac{1}{2} \times {{ left - low }} \times {{ fraction(at_left) }} {{ working(rising) }}$$

  To the right of {{ right }} is a triangle with base {{ high - right }} and height
  ${{ fraction((high - right) / (high - peak)) }} \times {{ fraction(height) }} = {{ fraction(at_right) }}$.
  The CDF is all the rest:

  $$F({{ right }}) = 1 - \frac{1}{2} \times {{ high - right }} \times {{ fraction(at_right) }}
  {{ working(falling) }}$$

  {{ cdf_plot(corners(cdf_curve(density)), at=right) }}

  The shaded area is the rise of the CDF: $F({{ right }}) - F({{ left }}) {{ working(within) }}$.
