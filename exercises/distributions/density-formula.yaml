format: 1
title: A family of densities
difficulty: hard
order: 80

params:
  power: between(1, 9)
  stretch: between(2, 12)
  curve: >
    "x" if power == 1 else f"x^{power}"
  up: power + 1

statement: |
  The density of $X$ is $c\,{{ curve }}$ for $x$ from 0 to $b$, and 0 elsewhere. Here $b$ is any
  positive number, and $c$ is a constant that depends on it.

parts:
  constant:
    ask: Write $c$ in terms of $b$.
    kind: formula
    symbols: {b: positive}
    answer: >
      {{ up }} / b^{{ up }}
    hints: The area under a density is 1. Integrate from 0 to $b$.
    mistakes:
      constant_not_inverted: b^{{ up }} / {{ up }} => This looks like the area under ${{ curve }}$. The constant must scale that area to 1.
      density_capped_at_1: 1 / b^{{ power }} => This looks as if the greatest height was set to 1. It is the area that must be 1.

  cdf:
    ask: Write $P(X \le x)$ in terms of $x$ and $b$, for $x$ from 0 to $b$.
    kind: formula
    symbols: {x: positive, b: positive}
    answer: >
      {{ constant }} * x^{{ up }} / {{ up }}
    hints: Integrate the density from 0 to $x$. At $x = b$ the result must be 1.
    mistakes:
      density_for_cdf: >
        {{ constant }} * x^{{ power }} => This looks like the density. A probability is an area under it.
      wrong_tail: 1 - (x / b)^{{ up }} => This looks like $P(X > x)$.

  stretched:
    ask: Let $Y = {{ stretch }} X$. Write the density of $Y$ in terms of $y$ and $b$, for $y$ from 0 to ${{ stretch }} b$.
    kind: formula
    symbols: {y: positive, b: positive}
    answer: >
      {{ constant }} * (y / {{ stretch }})^{{ power }} / {{ stretch }}
    hints:
      - $Y \le y$ exactly when $X \le y / {{ stretch }}$, which gives you the CDF of $Y$.
      - A density is the derivative of its CDF.
    mistakes:
      density_unchanged: >
        {{ constant }} * (y / {{ stretch }})^{{ power }}
        => This looks like the density of $X$ at $y / {{ stretch }}$. A curve that is stretched must also be lowered, or its area would be
        more than 1.

solution: |
  The area under the density must be 1:

  $$\int_0^b c\,{{ curve }}\,dx = \frac{c\,b^{{ up }} }{ {{ up }} } = 1$$

  So $c = {{ up }} / b^{{ up }}$. The same integral, up to $x$, gives the CDF:

  $$P(X \le x) = \frac{c\,x^{{ up }} }{ {{ up }} } = \left(\frac{x}{b}\right)^{{ up }}$$

  $Y \le y$ exactly when $X \le y / {{ stretch }}$, so the CDF of $Y$ is
  $\left(\frac{y}{ {{ stretch }} b }\right)^{{ up }}$. Its derivative is the density:

  $$\frac{ {{ up }}\,y{{ curve[1:] }} }{({{ stretch }} b)^{{ up }} }$$

  This is the same family of densities, with ${{ stretch }} b$ in place of $b$.
