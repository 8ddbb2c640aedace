"""The kind `derivation`: what students type, and what they are told."""

import time
from itertools import pairwise

import pytest

from grader.marking import KINDS, BadPart
from grader.rendering.tex import mathml


def part(names, key, **fields):
    return KINDS["derivation"](names, **fields), key


CHAIN = part(
    "ABC", "sum_B P(B | A) P(C | B)", graph=[("A", "B"), ("B", "C")], of="P(C | A)", using="tables"
)
BAYES = part("HE", "P(E | H) P(H) / sum_H P(E | H) P(H)", of="P(H | E)", using=["P(H)", "P(E | H)"])
SATELLITE = part(
    "BSEDC",
    "α P(B) sum_S P(S) sum_E P(E | B, S) P(D | E)",
    graph=[("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")],
    of="P(B | D)",
    using="tables",
)
WORDS = part(
    ["Wet grass", "Rain", "X_1", "Trip"],
    "sum_{Rain, X_1} P(Rain) P(X_1) P(Wet grass | Rain, X_1)",
    graph={"Wet grass": ["Rain", "X_1"]},
    of="P(Wet grass)",
    using="tables",
)
THREE = part("HE", "sum_H P(H) P(E | H)", of="P(E)", using=["P(H)", "P(E | H)"], states={"H": 3})
SPELT_OUT = part("HE", BAYES[1], of="P(H | E)", using=["P(H)", "P(E | H)"], normalise=False)
FREE = part("ABCD", "P(A) P(B, C, D | A)", of="P(A, B, C, D)")
NAMED_T = part("TF", "sum_T P(F, T)", of="P(F)")
NAMED_F = part("TF", "sum_F P(F, T)", of="P(T)")
NAMED_P = part(["P", "+"], "P(+ | P) P(P) / P(+)", of="P(P | +)")


def mark(part, typed, **mistakes):
    kind, key = part
    return kind.mark(typed, key, mistakes)


def cases(table):
    return [(part, typed) for part, *answers in table for typed in answers]


ALIGNED = r"""\begin{align*}
P(C \mid A) &= \sum\limits_{b \in \{0, 1\}} P(C, b \mid A) \\
  &= \sum_{b} \frac{P(C, b, A)}
     {P(A)} && \text{by definition} \\
  &= \sum_{b} P(C \mid b) \, P(b \mid A).
\end{align*}"""
ANNOTATED = """1. P(C|A) = sum_B P(C,B|A)   (marginalisation)\r
2. P(C|A) = sum_B P(C|B,A) P(B|A)  [chain rule]\r
\r
So P(C|A) = sum_B P(C|B) P(B|A), since C ⊥ A | B"""
CORRECT = [
    (
        CHAIN,
        "sum_B P(B|A) P(C|B)",
        "Σ_b p(c|b)·p(b|a)",
        r"\sum_{b} P(c \mid b) P(b \mid a)",
        "P(C|B) P(B|A) + P(C|¬B) (1 - P(B|A))",
        "(sum_B P(A) P(B|A) P(C|B)) / P(A)",
        "α sum_B P(A) P(B|A) P(C|B)",
        "P(C|A) = sum_B P(C,B|A) = sum_B P(C|B,A) P(B|A) = sum_B P(C|B) P(B|A)",
        "P(C|A) = P(A) = sum_B P(C|B) P(B|A)",
        r"∑_B \Pr(C \mid B) × Pr[B given A]",
        "Σᵦ P(c∣b) P(b∣a)",
        "sum_bP(b|a)P(c|b)",
        "SUM over B of P(B|A) x P(C|B)",
        "Σb(P(b|a).P(c|b))",
        r"\sum_{b=0}^{1} \mathbb{P}\left(C = c \middle| B = b\right) P(B=b|A=a)",
        "sum_B' P(B'|A) P(C|B')",
        "sum_B P(~B|A) P(C|not B)",
        "P(C|B)P(B|A) + P(C|B')P(B'|A)",
        r"P(C|B)P(B|A) + P(C|\bar{B})P(\overline B|A)",
        r"P(C|B)P(B|A) + P(C|\neg B)P(\sim B|A)",
        "P(C|B)P(B|A) + P(C|B̄)P(Bᶜ|A)",
        "P(c|+b)P(+b|a) + P(c|-b)P(!b|a)",
        "P(C|B=true)P(B=1|A) + P(C|b⁰)P(B=F|A)",
        "1 - sum_B P(¬C|B) P(B|A)",
        "sum_B P(B|A) P(C|B) + P(A) - P(A)",
        "sum_B P(A) P(B|A) P(C|B) / sum_{B,C} P(A) P(B|A) P(C|B)",
        "P(C|A) = P(C|B) P(B|A) +\n P(C|~B) P(~B|A)",
        "P(C|A) =\n= P(C|B) P(B|A)\n + P(C|~B) P(~B|A)",
        "P(C|A) = sum_B\n P(C|B) P(B|A)",
        "= sum_B P(C|B) P(B|A)",
        "answer = sum_B P(C|B) P(B|A)",
        r"P(C|A) \overset{1}{=} \sum_{b \in \mathcal{B}} P(B\vert A)~P(C\vert B)",
        "P(C|A) ≡ sum_B P(C,B|A) (sum rule) = sum_b∈B P(B|A) P(C|B)",
        "(α sum_B P(A) P(notB|A) P(C|notB))",
        ALIGNED,
        ANNOTATED,
    ),
    (
        BAYES,
        "P(E|H)P(H) / (P(E|H)P(H) + P(E|~H)P(~H))",
        "P(H) P(E|H) / sum_H' P(H') P(E|H')",
        r"\frac{P(e|h)P(h)}{\sum_{h^{\prime}} P(e|h^\prime)P(h')}",
        "P(h)P(e|h) ÷ Σₕ′ P(h′)P(e|h′)",
        "P(H|E) ∝ P(E|H) P(H)",
        r"P(H|E) \propto P(H, E) = P(E|H) P(H)",
        "∝ P(E|H) P(H)",
        "alpha * P(E|H) P(H), where alpha = 1/P(E)",
        "αP(E|H)P(H)",
        "P(E|H)P(H) / sum_i P(E|H_i)P(H_i)",
        "P(E|H)P(H) / sum_x P(E|H=x)P(H=x)",
        "P(E|H) multiplied by P(H) divided by (sum_H P(E|H)P(H))  // total probability",
        "P(H|E) = P(H)\nBy Bayes' theorem, P(H|E) = α P(E|H)P(H)",
        "We know that P(H|E) = α P(E|H)P(H)",
        "P(H|E) ∝ P(H,E)\nP(H,E) = P(E|H)P(H)",
        "(1 + P(E|~H)P(~H)/(P(E|H)P(H)))^-1",
        "P(H|E) = P(E|H)P(H)/P(E)\nP(E) = sum_H P(E|H)P(H)\nP(H|E) = P(E|H)P(H) / sum_H P(E|H)P(H)",
    ),
    (
        SATELLITE,
        "P(B | d) ∝ P(B) Σₛ P(s) Σₑ P(e | B, s) P(d | e)",
        "P(B|d) ∝ ΣₛΣₑ P(B)P(s)P(e|s,B)P(d|e)",
        "α Σₛ,ₑ P(B)P(s)P(e|s∩B)P(d|e)",
        r"\alpha \sum_{s, e, c} P(B) P(s) P(e | B and s) P(d|e) P(c|e)",
        "alpha sum_se P(B) P(S) P(E|BS) P(D|E)",
        "α sum_s,e P(B) P(S) P(E|B S) P(D|E)",
    ),
    (
        WORDS,
        "sum_rain sum_x1 P(rain) P(x1) P(wetgrass | rain, x1)",
        r"\sum_{\text{Rain}, X_{1}} P(\text{Wet grass} | X_{1}, \text{Rain}) P(X₁) P(Rain)",
        "Σₓ₁ sum_Trip(P(Trip) sum_Rain P(Rain) P(x₁) P(Wet Grass | x₁, Rain))",
    ),
    (
        THREE,
        "P(E|H=0)P(H=0) + P(E|H=1)P(H=1) + P(E|H=2)P(H=2)",
        r"\sum_{i=1}^{3} P(E \mid H_{i}) P(H_i)",
        r"\sum_{k=1}^n P(E | H = h_k) P(H = h_k)",
        "Σᵢ P(E|Hᵢ) P(Hᵢ)",
    ),
    (NAMED_T, "P(F, T=T) + P(F, T=F)", "P(F, T=t) + P(F, T=f)", "sum_t P(F=f, T=t)"),
    (NAMED_F, "P(T, F=T) + P(T, F=F)", "P(T, F=t) + P(T, F=f)"),
    (NAMED_P, "P(+, P) / sum_P P(P, +)"),
]
INCORRECT = [
    (
        CHAIN,
        "P(B|A) P(C|B)",
        "sum_B P(C|B)",
        "sum_B P(A) P(B|A) P(C|B)",
        "sum_B P(B|A) P(~C|B)",
        "sum_B P(B|~A) P(C|B)",
        "sum_B P(B'|A) P(C|B)",
        "sum_B' P(B'|A) P(C|B)",
        "sum_B sum_B P(B|A) P(C|B)",
        "sum_B P(B|A) P(C|B) + 1e-200",
        "sum_B P(B|A) P(C|B) = P(C|B)",
        "P(C|B)P(B|A) + P(C|B=1)P(B=1|A)",
        "0.5",
    ),
    (BAYES, "P(E|H) P(H)", "P(E|H) / (P(E|H) + P(E|~H))", "P(H|E) ∝ P(E|H)", "α P(H)"),
    (THREE, "P(E|H=0)P(H=0) + P(E|H=1)P(H=1)"),
]
UNREADABLE = [
    (CHAIN, "P(C|A)", "P(C | A) is not allowed"),
    (CHAIN, "sum_B P(C|B,A) P(B|A)", "P(C | B, A) is not allowed"),
    (CHAIN, "sum_B P(B|A) P(C|Z)", "“Z” is not one of the names"),
    (CHAIN, "sum_Z P(B|A)", "“Z” is not one of the names"),
    (CHAIN, "P(A) / P(A) P(C|B)", "where the divisor ends"),
    (CHAIN, "sum P(B|A) P(C|B)", "what it runs over"),
    (CHAIN, "sum(P(B|A) P(C|B))", "what it runs over"),
    (CHAIN, "sum_{B=1} P(B|A)", "every value"),
    (CHAIN, "sum_B P(B|A P(C|B)", "not closed"),
    (CHAIN, "P(C|B|A)", "more than one bar"),
    (CHAIN, "P(C|)", "missing"),
    (CHAIN, "P(B|B)", "B twice"),
    (CHAIN, "P(B=a)", "which value of B"),
    (CHAIN, "P(B''|A)", "No sum runs over B''"),
    (CHAIN, "B P(A)", "not inside P(…)"),
    (CHAIN, "P(C|A) α sum_B P(B|A) P(C|B)", "type ∝"),
    (CHAIN, "P(C|A) =", "missing at the end"),
    (CHAIN, "P(C|A)\n= sum_B P(C,Z|A)\n= P(A)", "Line 2: “Z”"),
    (CHAIN, "sum_B P(B|A)\nP(C|B)", "how line 2 follows"),
    (CHAIN, "P(A) / (1 - P(A) - P(~A))", "divides by zero"),
    (CHAIN, "sqrt(P(A))", "whole powers"),
    (CHAIN, "P(A)^P(A)", "whole number"),
    (CHAIN, "P(A)^99999", "too much arithmetic"),
    (CHAIN, "sum_B " * 21 + "P(A)", "at most 20 sums"),
    (CHAIN, "P(A) = " * 40 + "P(A)", "at most 40 steps"),
    (CHAIN, "P(A) +\n" * 80 + "1", "at most 80 lines"),
    (CHAIN, "Σ_b" * 1300, "at most 20 sums"),
    (CHAIN, "P(" + "B=" * 1900 + "B)", "out of place"),
    (CHAIN, "sum_i " * 300 + "a" * 2000, "“i” is not one of the names"),
    (CHAIN, "P(A^)", "which value of A"),
    (CHAIN, "P(A) " * 900, "at most 4,000 characters"),
    (CHAIN, "P(C|B)P(B|A) + P(C|B=0)P(B=0|A)", "for every value of B"),
    (BAYES, "P(E|H) P(H) / P(E)", "P(E) is not allowed"),
    (BAYES, "P(H|E) = P(E|H)P(H)/P(E)\nP(E) = sum_H P(E|H)P(H)", "End with one for P(H | E)"),
    (BAYES, "P(E|H)P(H)/P(E), where P(E) = sum_H P(E|H)P(H)", "yours is for P(E)"),
    (BAYES, "P(E|H)P(H)\n--------\nsum_H P(E|H)P(H)", "(top) / (bottom)"),
    (BAYES, r"P(E|H)P(H) \ sum_H P(E|H)P(H)", "(top) / (bottom)"),
    (BAYES, "P(E|H)P(H) // sum_H P(E|H)P(H)", "missing next to “/”"),
    (BAYES, "α P(E|H)P(H) // P(H)", "missing next to “/”"),
    (BAYES, "α P(E|H)P(H) by P(H)", "“by”"),
    (BAYES, "P(E|H) / sum_i P(E|H_i) P(H)", "“i” is not one of the names"),
    (THREE, "sum_{i=1}^2 P(E|H_i) P(H_i)", "every value"),
    (BAYES, "P(e¹|h¹) P(h¹) / sum_h P(e¹|h) P(h)", "for every value of"),
    (THREE, "P(E|H)P(H) + P(E|~H)P(~H)", "H has 3 values"),
    (THREE, "P(E|H)P(H) + P(E|H')P(H')", "H has 3 values"),
    (THREE, "P(H=3)", "from 0 to 2"),
    (SPELT_OUT, "α P(E|H) P(H)", "not allowed here"),
    (SPELT_OUT, "P(H|E) ∝ P(E|H) P(H)", "not allowed here"),
    (FREE, "P(D, C, B, A)", "in other terms"),
]
FEEDBACK = [
    (CHAIN, "P(B|A) P(C|B)", "B is left unsummed"),
    (CHAIN, "sum_B P(A) P(B|A) P(C|B)", "normalisation is missing"),
    (CHAIN, "sum_B P(B|~A) P(C|B)", "A and ¬A the wrong way round"),
    (BAYES, "P(H,E) = P(E|H) P(H)", "is about P(H, E), but P(H | E) is asked for"),
    (CHAIN, "sum_B P(C|B)", "should depend on A"),
    (BAYES, "P(E|H) P(H)", "P(E | H) P(H) is not equal to P(H | E). A normalisation is missing"),
    (BAYES, "P(H|E) = α P(H, E) = P(E|H) P(H)", "Step 2 is the first that does not follow"),
    (BAYES, "P(H)", "assumes H ⊥ E, that H is independent of E. No independence may be assumed"),
    (
        CHAIN,
        "P(C|A) = sum_B P(C,B|A)\n= sum_B P(C|B,A) P(B|A)\n= sum_B P(C|B) P(B)\n= sum_B P(C|B)",
        "Step 3, on line 3, is the first that does not follow: sum_B P(C | B) P(B) is not equal to "
        "sum_B P(C | B, A) P(B | A). It assumes B ⊥ A, that B is independent of A. The graph does",
    ),
    (CHAIN, "P(C|A) = sum_B P(C,B|A) = sum_B P(C|A) P(B|A) P(A) = P(A)", "Step 2"),
    (CHAIN, "P(C|A) = P(C|A,B) = P(C|B)", "assumes C ⊥ B | A"),
    (
        CHAIN,
        "P(C|A) = P(A)/(P(A)-P(A)) = P(A)",
        "Step 1 is the first that does not follow: This divides",
    ),
    (SATELLITE, "P(B|d) ∝ P(B) Σₑ P(s) P(e|B,s) P(d|e)", "S is left unsummed"),
    (
        SATELLITE,
        "P(B|d) ∝ sum_{s,e} P(B,s,e,d)\n= sum_{s,e} P(B) P(s) P(e|s) P(d|e)\n= P(B)",
        "assumes E ⊥ B | S",
    ),
    (FREE, "P(A) P(B|A) P(C|A) P(D|A,B,C)", "assumes C ⊥ B | A"),
    (FREE, "P(D|A) P(C|A) P(B|A) P(A)", "assumes C ⊥ D | A"),
    (FREE, "P(A) P(B|A) P(C|A,B) P(D|A,B,C) = P(A,B) P(C|A,B) P(D|C)", "assumes D ⊥ A, B | C"),
    (
        BAYES,
        "P(H|E) = P(E|H)P(H)/P(E)\nP(E) = P(E|H)P(H)\nP(H|E) = P(H)",
        "line 2, is the first that does not follow: P(E | H) P(H) is not equal to P(E). H is left",
    ),
]


@pytest.mark.parametrize(("part", "typed"), cases(CORRECT))
def test_an_equal_expression_is_correct_and_so_is_its_reading(part, typed):
    marked = mark(part, typed)
    assert marked.verdict == "correct", marked
    assert mark(part, marked.read_as) == marked
    assert mathml(marked.tex)


@pytest.mark.parametrize(("part", "typed"), cases(INCORRECT))
def test_another_expression_is_incorrect(part, typed):
    marked = mark(part, typed)
    assert marked.verdict == "incorrect", marked
    assert " is not " in marked.feedback


@pytest.mark.parametrize(("part", "typed", "cause"), UNREADABLE)
def test_what_cannot_be_read_says_why(part, typed, cause):
    marked = mark(part, typed)
    assert marked.verdict == "unreadable", marked
    assert cause in marked.feedback


@pytest.mark.parametrize(("part", "typed", "said"), FEEDBACK)
def test_feedback_names_the_first_step_that_does_not_follow(part, typed, said):
    assert said in mark(part, typed).feedback


def test_the_reading_shows_how_far_each_sum_reaches():
    marked = mark(BAYES, "p(h|e) = p(h)p(e|h)/Σ_h' p(h')p(e|h') + p(h')")
    assert marked.read_as == "P(H | E) = P(H) P(E | H) / (sum_H' P(H') P(E | H')) + P(¬H)"
    assert r"{\sum_{H'} P(H')\,P(E \mid H')} + P(\neg H)" in marked.tex


def test_a_mistake_is_named_in_any_of_its_forms():
    mistakes = {"inverse": "P(E | H)", "no_prior": "α P(E | H)"}
    assert mark(BAYES, "P(E|H) / (P(E|H) + P(E|~H))", **mistakes).mistake == "no_prior"


def test_a_mistake_that_the_graph_makes_right_could_pass():
    def could_pass(graph):
        kind = KINDS["derivation"]("AB", of="P(A, B)", graph=graph)
        return kind.could_pass("P(A) P(B)", kind.key("P(A) P(B | A)"))

    assert could_pass([]) and not could_pass([("A", "B")]) and not could_pass(None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"of": "P(B | A)"}, "the answer is wrong.*normalisation"),
        ({"of": "P(Z)"}, "not one of the names"),
        ({"of": "P(A) = P(B)"}, "not one expression"),
        ({"using": "tables"}, "needs a graph"),
        ({"using": ["P(A)"]}, r"P\(B \| A\) is not allowed"),
        ({"using": "P(A) P(B)"}, "one term on each line"),
        ({"using": [["P(A)"]]}, "must be text"),
        ({"graph": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"graph": [("A", "Z")]}, "not one of the names"),
        ({"graph": ["AB"]}, "a parent and a child"),
        ({"states": 1}, "from 2 to 10"),
        ({"states": {"Z": 3}}, "not one of the names"),
        ({"normalise": 3}, "yes or no"),
    ],
)
def test_an_authors_slip_is_explained(fields, cause):
    fields = {"of": "P(A, B)", "using": ["P(A)", "P(B | A)"]} | fields
    with pytest.raises(BadPart, match=cause):
        KINDS["derivation"]("AB", **fields).key("P(A) P(B | A)")


def long_chain(states):
    names = "ABCDEFGH"
    product = "P(A) " + " ".join(f"P({b}|{a})" for a, b in pairwise(names))
    key = f"α sum_{{B,C,D,E,F,G}} {product}"
    fields = {"graph": list(pairwise(names)), "of": "P(A | H)", "using": "tables", "states": states}
    return part(names, key, **fields), product


@pytest.mark.parametrize("states", [2, 3])
def test_eight_variables_and_twenty_lines_fit(states):
    chain, product = long_chain(states)
    lines = [f"∝ {n} sum_{{G,F,E,D,C,B}} {product}" for n in range(1, 20)]
    assert mark(chain, "\n".join(["P(A|H)", *lines])).verdict == "correct"


def test_the_last_of_twenty_lines_is_diagnosed():
    chain, product = long_chain(2)
    lines = [f"∝ sum_{{G,F,E,D,C,B}} {n} {product}" for n in range(1, 19)]
    slip = f"∝ sum_{{G,F,E,D,C}} {product}"
    feedback = mark(chain, "\n".join(["P(A|H)", *lines, slip])).feedback
    assert "on line 20" in feedback and "B is left unsummed" in feedback


def test_a_vast_table_is_refused_quickly():
    chain, product = long_chain(3)
    copies = product.replace("|", "'|").replace(")", "')")
    started = time.process_time()
    marked = mark(chain, f"sum_{{A',B',C',D',E',F',G',H'}} {product} {copies}")
    assert "too much arithmetic" in marked.feedback
    assert time.process_time() - started < 1
