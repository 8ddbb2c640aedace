"""Small exercises whose keys the tests know without asking the product."""

from click.testing import CliRunner

from grader.cli import main

# P(+) = 0.0585 and P(D | +) = 2/13, whatever the seed.
SCREENING = """\
title: Screening
statement: 1% are ill. The test finds 90% of them, and 5% of the others. What is $P(D \\mid +)$?
parts:
  positive:
    ask: How likely is a positive test?
    kind: probability
    answer: 0.01 * 0.9 + 0.99 * 0.05
  posterior:
    ask: How likely is illness after one?
    kind: probability
    answer: 0.01 * 0.9 / positive
    mistakes:
      inverse:
        answer: 0.9
        say: This looks like the sensitivity.
solution: Divide the joint by the evidence.
"""
SIXTHS = "title: Sixths\nstatement: Count.\nparts:\n" + "".join(
    f"  n{n}:\n    ask: What is {n}?\n    kind: count\n    answer: {n}\n" for n in range(1, 7)
)
MEASURE = """\
title: Measure
statement: Read the scale.
parts:
  length: {ask: How long?, kind: number, answer: 1.234, weight: 3}
  even: {ask: Is it even?, kind: boolean, answer: 1 == 2}
"""
DOUBLE = """\
title: Doubling
params:
  n: between(100, 999, 1)
statement: The number is {{ n }}.
parts:
  twice: {ask: Double it., kind: count, answer: 2 * n}
"""
BROKEN = """\
title: Broken
params:
  n: pick([0])
statement: The number is {{ n }}.
parts:
  inverse: {ask: Invert it., kind: number, answer: 1 / n}
"""
SPECS = {
    "screening": SCREENING,
    "sixths": SIXTHS,
    "measure": MEASURE,
    "double": DOUBLE,
    "broken": BROKEN,
}


def write_specs(folder):
    folder.mkdir()
    for name, source in SPECS.items():
        (folder / f"{name}.yaml").write_text(source, encoding="utf-8")


def grader(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
