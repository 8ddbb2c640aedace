"""The kind `formula`, with sympy as the oracle."""

import random
import time

import pytest
import sympy

from grader.marking import KINDS, BadPart
from grader.rendering.tex import mathml
from tests.support.effort import repeats

POSTERIOR = dict.fromkeys("psf", "probability"), "p*s / (p*s + (1 - p)*f)"
BINOMIAL = {"theta": "probability", "n": "count", "k": "count"}, "C(n, k) theta^k (1-theta)^(n-k)"
BETA = {"α": "positive", "beta": "positive", "n_H": "count", "n": "count"}, "(α + n_H)/(α + β + n)"
NOISY_OR = dict.fromkeys(["q_1", "q2", "q_{12}"], "probability"), "1 - q_1 q_2 q_12"
GAUSSIAN = (
    {"x": "number", "mu": "number", "sigma": "positive"},
    "exp(-(x - mu)^2 / (2 sigma^2)) / (sigma sqrt(2 pi))",
)
DECLARED = dict.fromkeys(["e", "C", "x", "p", "i", "P"], "positive"), "2 e x - 3 + C (p i + P)"
ROOT = {"x": "number", "n": "count"}, "x"
LOGISTIC = {"x": "number"}, "exp(-x^2) / (1 + exp(-x^2))"
WORDS = dict.fromkeys(["prior", "false_alarm", "pi"], "probability"), "prior false_alarm + pi"


def formula(symbols):
    return KINDS["formula"](symbols=symbols)


def mark(part, typed, **mistakes):
    symbols, key = part
    return formula(symbols).mark(typed, key, mistakes)


def cases(table):
    return [(part, typed) for part, *answers in table for typed in answers]


CORRECT = [
    (
        POSTERIOR,
        "ps/(ps+(1-p)f)",
        "1/(1 + (1-p)f/(p s))",
        r"\frac{sp}{sp+f-fp}",
        "P(D|+) = s·p ÷ (f + p(s − f))",
        r"$$P(D \mid +) = \dfrac{p \cdot s}{p s + \left(1-p\right) \times f}$$",
        "P(D=1|T=1) = P(+|D)P(D)/P(+) = ps/[ps + {1-p}f].",
        "Answer: p x s / (p x s + (1 - p) x f)",
        r"P(D|+) is {ps \over ps+(1-p)f}",
        r'"posterior: \frac1{1+\frac fp \frac{1-p}s}"',
        "p times s over (ps plus f minus pf)",
        "ps(ps+(1-p)f)⁻¹",
        "ps*(ps+(1-p)f)**-1",
        "p.s/(p.s+(1-p).f)",
        "0,5ps/(50% ps + ½(1-p)f)",
        "𝑝𝑠/(𝑝𝑠+(1−𝑝)𝑓)",
        "P(D|+)\n= ps / P(+)\n= ps / (ps +\n (1-p) f)",
        r"\frac{{p}s}{{p}s+(1-p)f}",
        "exp(ln(p) + ln(s) - ln(ps+(1-p)f))",
        "sqrt(p^2) s/(ps+(1-p)f) + sqrt(2)^2 - 2",
        "p 0.5 s/(p0.5s + (1-p) 0.5 f)",
        "1E-1*10ps/(ps+(1-p)f)",
    ),
    (
        BINOMIAL,
        r"\binom{n}{k} \theta^k (1-\theta)^{n-k}",
        r"{n \choose k}\vartheta^{k}(1-\theta)^{n-k}",
        "C(n,k)θᵏ(1−θ)ⁿ⁻ᵏ",
        "nCr(n, k) θ^k (1-θ)^(n-k)",
        "nCk θ^k (1-θ)^(n-k)",
        "(n choose k) theta^k (1-theta)^(n-k)",
        "n choose k * theta^k * (1-theta)^(n-k)",
        "n!/(k!(n-k)!) * θ^k (1-θ)^(n-k)",
        "C(2(n-1)-n+2,(k)) θ^k (1-θ)^(n-k)",
        "binom(n, n-k) (θ/(1-θ))^k (1-θ)^n",
        "(C(n-1,k) + C(n-1,k-1)) θ^k (1-θ)^(n-k) C(n+1,1)/(n+1)",
    ),
    (
        BETA,
        r"\frac{\alpha + n_{H}}{\alpha+\beta+n}",
        "(alpha+nH)/(n+alpha+beta)",
        "1-(β+n-n_H)/(α+β+n)",
    ),
    (NOISY_OR, "1-q₁q₂q₁₂", "1 - q1q2q12", "1-q_1q_2q_12", "1 - q_{1}q_{2}q_{12}", "1-q2*q1*q12"),
    (
        GAUSSIAN,
        r"\frac{1}{\sqrt{2\pi\sigma^2}} e^{-\frac{(x-\mu)^2}{2\sigma^2}}",
        "e^(-½((x−µ)/σ)²)/√(2πσ²)",
    ),
    (DECLARED, "2ex-3+C(pi+P)", "x*2e-3+Cpi+CP", "ln(exp(2xe)) - 3 + CP + ipC"),
    (ROOT, "x (n^2-1)/((n-1)(n+1))", "x (-1)^(2n)"),
    (LOGISTIC, "1 - 1/(1 + exp(-x^2))", "1/(1 + e^(x^2))"),
    (WORDS, "π + prior*false_alarm", r"\text{prior} \cdot \text{false}_{alarm} + \pi"),
]
INCORRECT = [
    (
        POSTERIOR,
        "ps/(ps+f)",
        "s",
        "0.154",
        "ps/(ps+(1-p)f) + 1e-300",
        "ps/(ps+(1-p)f) = 0.154",
        "ps/(ps+(1-p)f) * (1 + 1e-20 sqrt(2))",
        "ps/(ps+(1-p)f) + sqrt((p - 0.01)^2) - (p - 0.01)",
    ),
    (BINOMIAL, "θ^k (1-θ)^(n-k)", "0 (k-n-1)!", "C(k,n) θ^k (1-θ)^(n-k)"),
    (NOISY_OR, "1 - q1 q2 q1 q2"),
    (DECLARED, "2ex-3+C(pi+p)", "2 exp(1) x-3+C(pi+P)"),
    (ROOT, "sqrt(x^2)", "sqrt(x)^2", "exp(ln(x))", "x + C(n, 40)", "x + 0^(n-1)", "x (-1)^n"),
]
UNREADABLE = [
    (POSTERIOR, "pq/(pq+f)", "“q” is not one of the symbols"),
    (POSTERIOR, "ps/(ps+", "missing at the end"),
    (POSTERIOR, "Ps/(ps+f)", "Capitals matter"),
    (POSTERIOR, "E", "“E” is not one of the symbols"),
    (POSTERIOR, "x + p", "“x” is not one of the symbols"),
    (POSTERIOR, "C p", "“C” is not one of the symbols"),
    (POSTERIOR, "p_1 s", "“p_1” is not one of the symbols"),
    (POSTERIOR, "sin(p)", "“sin” is not one of the symbols"),
    (POSTERIOR, "log(p)", "any base"),
    (POSTERIOR, "ps/ps+f", "where the divisor ends"),
    (POSTERIOR, "p2", "no sign between “p” and “2”"),
    (POSTERIOR, "p^1/2", "could mean"),
    (POSTERIOR, "e^-ps", "where the power ends"),
    (POSTERIOR, "e^ps", "where the power ends"),
    (POSTERIOR, "p.5", "no sign"),
    (POSTERIOR, "p or s", "more than one answer"),
    (POSTERIOR, "P(D|+) ∝ ps", "not one that is proportional"),
    (POSTERIOR, "p <= s", "range"),
    (POSTERIOR, "p/(s-s)", "divides by zero"),
    (POSTERIOR, "p!", "whole number"),
    (POSTERIOR, "p*9^9^9^9", "too large"),
    (POSTERIOR, "p\ue000", "not part of a formula"),
    (POSTERIOR, "p + (exp(1e-60 s) - 1) 1e60", "enough digits"),
    (POSTERIOR, "(" * 50 + "p" + ")" * 50, "nested"),
    (POSTERIOR, "p+" * 300 + "p", "at most 500"),
    (NOISY_OR, "1 - q_3", "“q_3” is not one of the symbols"),
    (NOISY_OR, "1 - q13", "not one of the symbols"),
]


@pytest.mark.parametrize(("part", "typed"), cases(CORRECT))
def test_an_equal_formula_is_correct_and_so_is_its_reading(part, typed):
    marked = mark(part, typed)
    assert marked.verdict == "correct", marked
    assert mark(part, marked.read_as) == marked
    assert mathml(marked.tex)


@pytest.mark.parametrize(("part", "typed"), cases(INCORRECT))
def test_another_formula_is_incorrect(part, typed):
    assert mark(part, typed).verdict == "incorrect"


@pytest.mark.parametrize(("part", "typed", "cause"), UNREADABLE)
def test_what_cannot_be_read_says_why(part, typed, cause):
    marked = mark(part, typed)
    assert marked.verdict == "unreadable"
    assert cause in marked.feedback


def test_a_rounded_number_is_pointed_out():
    rounded = {"p": "probability", "n": "count"}, "p (6/13)^n"
    marked = mark(rounded, "p 0.461538^n")
    assert marked.verdict == "incorrect" and "rounded" in marked.feedback
    assert not mark(rounded, "p 0.3^n").feedback


def test_the_reading_shows_where_the_brackets_fell():
    marked = mark(POSTERIOR, "ps/f+(1-p)^2f")
    assert marked.read_as == "p s / f + (1 - p)^2 f"
    assert marked.tex == r"\dfrac{p\,s}{f} + (1 - p)^{2}\,f"


def test_a_mistake_is_named_in_any_of_its_forms():
    assert mark(POSTERIOR, "s - (1-p)s", inverse="s", joint="p*s").mistake == "joint"


def test_a_mistake_that_equals_the_key_could_pass():
    kind = formula(POSTERIOR[0])
    key = kind.key(POSTERIOR[1])
    assert kind.could_pass("1 - (1-p)f/(ps+(1-p)f)", key)
    assert not kind.could_pass("p s", key)


@pytest.mark.parametrize(
    ("symbols", "key", "cause"),
    [
        ({"p": "probabilty"}, "p", "did you mean 'probability'"),
        ({"θ": "count", "theta": "count"}, "θ", "listed twice"),
        ({"ln": "count"}, "1", "cannot be a symbol"),
        ({"a b": "count"}, "1", "cannot be a symbol"),
        (["p"], "p", "lines of the form"),
        ({"p": "probability"}, "q", "not one of the symbols"),
        ({"p": "probability"}, "ln(p - 1)", "has no value"),
    ],
)
def test_an_authors_slip_is_explained(symbols, key, cause):
    with pytest.raises(BadPart, match=cause):
        formula(symbols).key(key)


def test_heavy_arithmetic_is_refused_quickly():
    started = time.process_time()
    marked = mark(POSTERIOR, "+".join(f"p^{n}/s^{n}" for n in range(500, 540)))
    assert marked.verdict == "unreadable"
    assert time.process_time() - started < 1


RANGES = {"p": "probability", "s": "probability", "a": "positive", "x": "number", "n": "count"}
SYMBOLS = [sympy.Symbol(name, positive=name != "x", real=True) for name in RANGES]
FORMS = [sympy.expand, sympy.together, sympy.factor, sympy.cancel]


def random_formula(rng, depth):
    if not depth:
        return rng.choice([*SYMBOLS, *SYMBOLS, sympy.Integer(rng.randint(1, 4))])
    one, other = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice([one + other, one - other, one * other, one / (other or 1), one**2, 1 - one])


def mutated(rng, expression):
    """One part changed. The result may still be equal, which sympy decides."""
    part = rng.choice(list(sympy.preorder_traversal(expression)))
    changes = [1 - part, -part, part**2, part + sympy.Rational(1, 10**12), rng.choice(SYMBOLS)]
    return expression.xreplace({part: rng.choice(changes)})


def written(rng, expression):
    return rng.choice([str, sympy.latex])(expression)


@pytest.mark.parametrize("seed", range(repeats(60)))
def test_rational_formulas_are_marked_as_sympy_marks_them(seed):
    rng, kind = random.Random(seed), formula(RANGES)
    key = random_formula(rng, 3)
    for answer in (rng.choice(FORMS)(key), mutated(rng, key), rng.choice(FORMS)(mutated(rng, key))):
        typed = written(rng, answer)
        if answer.has(sympy.zoo, sympy.nan) or len(typed) > kind.max_length:
            continue
        marked = kind.mark(typed, str(key))
        assert marked.verdict == ("correct" if sympy.cancel(answer - key) == 0 else "incorrect"), (
            typed
        )
        assert kind.mark(marked.read_as, typed).verdict == "correct"


@pytest.mark.parametrize("seed", range(repeats(20)))
def test_irrational_formulas_are_marked_as_sympy_marks_them(seed):
    rng, kind = random.Random(seed), formula(RANGES)
    p, s, a, x, n = SYMBOLS
    pieces = [
        sympy.exp(x + a),
        sympy.log(p * a**2),
        sympy.sqrt(a * s),
        (p * s) ** (n + a),
        sympy.pi,
    ]
    one, other, third = rng.sample(pieces, 3)
    key = one * (other + rng.choice(SYMBOLS)) + third
    for answer in (sympy.expand(key), mutated(rng, key)):
        point = {p: 0.37, s: 0.81, a: 1.93, x: -0.59, n: 3}
        gap = (answer - key).subs({k: sympy.Rational(str(v)) for k, v in point.items()})
        if answer.has(sympy.Abs, sympy.I):
            continue
        marked = kind.mark(str(answer).replace("log", "ln"), str(key).replace("log", "ln"))
        assert (marked.verdict == "correct") == (abs(gap.evalf(60)) < 1e-50), answer
