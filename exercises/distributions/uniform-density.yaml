format: 1
title: A density is not a probability
difficulty: easy
order: 50

stories:
  - {what: the length of a sawn plank, unit: metre, small: centimetre, per: 100}
  - {what: the mass of a bag of apples, unit: kilogram, small: gram, per: 1000}
  - {what: the volume of water in a kettle, unit: litre, small: millilitre, per: 1000}
  - {what: the time that a journey takes, unit: hour, small: minute, per: 60}

params:
  low: between(1, 1.5, 0.1)
  width: pick([0.08, 0.1, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5])
  high: low + width
  start: low + between(0.02, width - 0.02, 0.01)
  end: high + between(0.02, 0.1, 0.01)
  per: number(story.per)
  density: uniform_density(low, high)

require:
  - width != 1 / high # or two mistakes would look alike
  - 1 - chance not in [high - start, end - start, (end - start) * height]

statement: |
  $X$ is {{ story.what }}, in {{ story.unit }}s. It is uniformly distributed between {{ low }} and
  {{ high }}: its density $f(x)$ is constant there, and 0 everywhere else.

parts:
  height:
    ask: What is the density $f(x)$ between {{ low }} and {{ high }}?
    kind: number
    unit: per {{ story.unit }}
    answer: density_at(density, low)
    hints: The graph of $f$ is a rectangle. What must its area be?
    mistakes:
      density_capped_at_1: 1 => This looks as if a density could not exceed 1. It is the area under it that must be 1.
      width_for_height: width => This looks like the width of the range. Width times height must be 1.
      range_from_zero: 1 / high => This looks as if the range began at 0.

  chance:
    ask: What is $P({{ start }} \le X \le {{ end }})$?
    kind: probability
    answer: area([(start, high, [height])])
    hints:
      - A probability is an area under the density. Sketch it, and mark both ends of the interval.
      - Only the part of the interval where $f$ is not 0 adds any area.
    mistakes:
      density_continued_past_its_end: (end - start) * height => This looks as if the density went on past {{ high }}. It is 0 there.
      width_for_area: any_of([high - start, end - start]) => This looks like a width alone. An area is a width times a height.
      complement: (start - low) * height when start - low != high - start => This looks like the area to the left of {{ start }}.

  rescaled:
    ask: >
      $Y = {{ per }} X$ is the same quantity in {{ story.small }}s. What is the density of $Y$
      between {{ per * low }} and {{ per * high }}?
    kind: number
    unit: per {{ story.small }}
    answer: height / per
    hints: $Y$ is uniform too. How wide is its rectangle?
    mistakes:
      density_unchanged: height => This looks like the density of $X$. Unlike a probability, a density depends on the unit.
      multiplied_by_the_scale: height * per
        => This looks as if the density was multiplied by {{ per }}. The range is {{ per }} times as wide and the area is still 1, so the
        density must fall.

solution: |
  The rectangle is ${{ high }} - {{ low }} = {{ width }}$ wide and has area 1, so

  $$f(x) = \frac{1}{ {{ width }} } {{ working(height) }}$$

  This is above 1, and nothing is wrong: a density is probability **per {{ story.unit }}**. Only
  areas are probabilities, and any single value has probability 0.

  {{ density_plot([(low - 0.1, 0), (low, 0), *corners(density), (high, 0), (high + 0.15, 0)], shade=[start, end]) }}

  The density is 0 past {{ high }}, so the area between {{ start }} and {{ end }} is

  $$\frac{ {{ high }} - {{ start }} }{ {{ width }} } {{ working(chance) }}$$

  In {{ story.small }}s the rectangle is {{ per * width }} wide. Its area is still 1, so its height
  is $\frac{1}{ {{ per * width }} } {{ equals(rescaled) }}$.
