format: 1
title: The marginal of a joint density
difficulty: hard
order: 60

params:
  sides: sample([2, 3, 4, 5, 6], 2)
  width: sides[0]
  depth: sides[1]
  a: between(1, 6)
  b: between(1, 6)
  c: normalizing_constant(marginal_density([[0, b], [a]], (0, width), (0, depth)))
  joint: >
    [[0, c * b], [c * a]]
  of_x: marginal_density(joint, (0, width), (0, depth))
  of_y: marginal_density(joint, (0, width), (0, depth), keep=1)
  limit: between(0.5, width - 0.5, 0.5)
  y: pick([n / 2 for n in range(1, 2 * depth) if n != depth]) # the middle is always 1 / depth
  bracket: polynomial([0, a]) + " + " + polynomial([0, b], "y")

require: # no common factor in the bracket
  - all([a % n or b % n for n in (2, 3, 5)])
  - a != b # or two mistakes would look alike
  - limit / width != alpha + beta * limit

statement: |
  A speck of dust lands at the point $(X, Y)$ on a rectangular plate. For $0 \le x \le {{ width }}$
  and $0 \le y \le {{ depth }}$, the joint density is

  $$f(x, y) = \frac{ {{ bracket }} }{ {{ 1 / c }} }$$

  Everywhere else it is 0. For $0 \le x \le {{ width }}$, the marginal density of $X$ has the form
  $f_X(x) = \alpha + \beta x$.

parts:
  alpha:
    ask: What is $\alpha$?
    kind: number
    answer: of_x[0].coefficients[0]
    hints:
      - To keep $x$, integrate over every value of $y$. Treat $x$ as a constant while you do.
      - Integrate $f(x, y)$ with respect to $y$ from 0 to {{ depth }}. Which term has no $x$?
    mistakes:
      wrong_variable_summed: of_y[0].coefficients[0] => This looks as if $x$ was integrated out. That gives the density of $Y$.
      wrong_limits: c * b * width ** 2 / 2 => This looks as if $y$ ran up to {{ width }}, which is the limit for $x$.
      half_forgotten: c * b * depth ** 2 => This looks as if the integral of $y$ was taken to be $y^2$. It is $y^2 / 2$.

  beta:
    ask: What is $\beta$?
    kind: number
    answer: of_x[0].coefficients[1]
    hints: The term in $x$ does not depend on $y$, but it is integrated over $y$ all the same.
    mistakes:
      term_not_integrated: c * a
        => This looks like the coefficient of $x$ in the joint density. Integrating that term over $y$ multiplies it by the length of the
        range of $y$.
      wrong_limits: c * a * width => This looks as if $y$ ran up to {{ width }}, which is the limit for $x$.

  chance:
    ask: What is $P(X \le {{ limit }})$?
    kind: probability
    answer: area([(0, limit, [alpha, beta])])
    hints: With the marginal in hand, $Y$ plays no further part. Find an area under $f_X$.
    mistakes:
      density_for_probability: alpha + beta * limit => This looks like the height $f_X({{ limit }})$. A probability is an area.
      uniform_assumed: limit / width => This looks like a share of the plate's area. The density is not the same everywhere.

  other:
    ask: What is $f_Y({{ y }})$, the marginal density of $Y$ at {{ y }}?
    kind: number
    answer: density_at(of_y, y)
    hints: This time put $y = {{ y }}$, and integrate over $x$.
    mistakes:
      wrong_variable_summed: alpha + beta * y => This looks like the formula for $f_X$. For $f_Y$, integrate over $x$.
      slice: c * b * y => This looks like $f(0, {{ y }})$. For the marginal density of $Y$, integrate over every value of $x$.

solution: |
  To keep $x$, integrate over $y$ from 0 to {{ depth }}:

  $$f_X(x) = {{ fraction(c) }} \left[ {{ polynomial([0, a]) }} y + {{ polynomial([0, 0, b / 2], "y") }}
  \right]_{y = 0}^{y = {{ depth }} } = {{ fraction(alpha) }} + {{ fraction(beta) }} x$$

  So $\alpha {{ working(alpha) }}$ and $\beta {{ working(beta) }}$.

  {{ density_plot(corners(of_x), shade=[0, limit]) }}

  $P(X \le {{ limit }})$ is the shaded area under this line:

  $${{ fraction(alpha) }} \times {{ limit }} + {{ fraction(beta) }} \times \frac{ {{ limit }}^2 }{2}
  {{ working(chance) }}$$

  To keep $y$, integrate over $x$ from 0 to {{ width }} instead:

  $$f_Y(y) = {{ fraction(c) }} \, ({{ polynomial([a * width ** 2 / 2, b * width], "y") }})$$

  Hence $f_Y({{ y }}) {{ working(other) }}$.
