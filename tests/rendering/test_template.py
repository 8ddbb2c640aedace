from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.rendering import RenderError, Template, dag, markdown, table, working
from tests.rendering.inert import inert
from tests.support.effort import repeats


def fill(source, *values):
    return Template(source.split("@")).fill(values)


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "*a* <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVa&#115;cript:alert(1))",
        "<javascript:alert(1)>",
        "[a](data:text/html,x)",
        "![a](https://example.org/a.png)",
        '[a](/x "\\" onclick=\\"x")',
        r"$\text{<b onclick=x>}$",
        r"$\operatorname{<b>} \mathrm{<b>}$",
        r"$\color{red} a \! b$",
        r"$$\begin{align} a &= b \label{x} \end{align} \eqref{x}$$",
        "| a |\n|:-:|\n| b |",
        '```x" onclick="y\n<b>\n```',
    ],
)
def test_nothing_active_reaches_the_page(source):
    assert inert(markdown(source)).text().strip()
    assert inert(fill("See @", source)).text().strip()


def test_an_image_becomes_a_link():
    text = markdown("![the rig](https://example.org/a.png)")
    assert inert(text).css_first("a").attributes["href"] == "https://example.org/a.png"
    assert text.plain == "the rig (https://example.org/a.png)"


@pytest.mark.parametrize("source", ["$5 and $6", "from $5-$6", "$5, or ($6)", "US$ 5 or 6 $"])
def test_money_is_not_mathematics(source):
    assert "<math" not in markdown(source).html
    assert markdown(source).plain == source


def test_money_beside_mathematics_and_in_holes():
    assert fill(r"$@ or \$@, with $p = @$", 5, 6, 0.5).plain == "$5 or $6, with p = 0.5"


def test_bars_do_not_split_cells():
    text = fill("| $P(A|B)$ | P(B|A) | `a|b` |\n|---|---|--:|\n| @ | @ | 3 |", "a|b", 0.125)
    page = inert(text)
    assert [cell.text() for cell in page.css("th")][1:] == ["P(B|A)", "a|b"]
    assert [cell.text() for cell in page.css("td")] == ["a|b", "0.125", "3"]
    assert text.plain.splitlines()[2] == "a|b       0.125     3"


def test_a_percent_sign_starts_no_comment():
    assert fill(r"$@ + 5% = 20\%$", "15%").plain == "15% + 5% = 20%"


def test_values_in_formulas():
    assert inert(fill("$2^@$", 12)).css_first("msup").text() == "212"
    assert inert(fill("$@$", Fraction(2, 13))).css_first("mfrac").text() == "213"
    assert fill(r"$P(@) \times@$", "wet grass", "x").plain == "P(wet grass) × x"
    assert fill(r"$\text{no @}$", "wet grass").plain == "no wet grass"
    assert fill("$p @$", working(Fraction(2, 13))).plain == "p = 2/13 ≈ 0.1538"
    assert fill("$@$", 7.6e-24).plain == "7.6 × 10⁻²⁴"


def test_values_in_prose_are_markdown_but_not_in_code():
    assert fill("A @ b", "*x*").inline == "A <em>x</em> b"
    assert fill("A@b", " *x* ").plain == "A x b"
    assert fill("A `@` b", "*x*").inline == "A <code>*x*</code> b"
    assert fill("It is @", "- 3").plain == "It is - 3"
    assert fill("It is @.", True).plain == "It is yes."


def test_blocks_never_stand_inside_a_paragraph():
    text = fill("Before\n@\nbetween $$x$$ after\n\n@", dag([("A", "B")]), "- a\n- b")
    assert [node.tag for node in inert(text).body.iter()] == ["p", "div", "p", "div", "p", "ul"]
    assert text.plain == "Before\n\nA → B\n\nbetween\n\n    x\n\nafter\n\n• a\n• b"


def test_a_list_of_one_item_is_a_list():
    assert [node.tag for node in inert(fill("@", "\n- a\n")).body.iter()] == ["ul"]


def test_a_table_keeps_its_alignment_in_the_terminal():
    figure = table(["", "n"], [["a", 1]])
    assert fill("Here: @", figure).plain == f"Here:\n\n{figure.plain}"


def test_a_displayed_formula_may_hold_lines_that_look_like_markdown():
    assert markdown("So\n$$\na\n+ b\n- c\n$$").plain == "So\n\n    a + b − c"


def test_bad_tex_names_the_formula_and_the_fault():
    with pytest.raises(RenderError, match=r"\$P\(\\foo\)\$: Unknown command"):
        _ = markdown(r"So $P(\foo)$.").html


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        ("{" * 20_000 + "x" + "}" * 20_000, "longer than"),
        (r"\sqrt " * 600 + "x", "nested too deeply"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "not supported"),
        (r"\newcommand{\a}[1]{\a{#1#1}}\a{x}", "not supported"),
    ],
    ids=["long", "deep", "def", "newcommand"],
)
def test_a_formula_cannot_crash_the_converter(tex, reason):
    with pytest.raises(RenderError, match=reason):
        _ = markdown(f"${tex}$").plain


def test_misplaced_holes_are_errors():
    with pytest.raises(RenderError, match="address of a link"):
        _ = fill("[a](/@)", "x").html
    with pytest.raises(RenderError, match="inside a formula"):
        _ = fill("$@$", dag([("A", "B")])).html


def test_control_characters_never_reach_a_terminal():
    assert fill("a\x1b[2J @ &#27;", "\x9b\x07b").plain.isprintable()


def test_a_long_formula_can_break_at_its_operators_only():
    page = inert(markdown(r"$$P(a + b) = 1 + 2 = P(A, B + C) P(D) \times 0.0001 + 0.05$$"))
    runs = [run.text() for run in page.css("math")]
    assert runs == ["P(a+b)", "=1+2", "=P(A,B+C)", "P(D)", "×0.0001", "+0.05"]


def test_what_cannot_break_can_be_scrolled_by_keyboard():
    page = inert(markdown(r"$$\frac{0.9 \times 0.01}{0.9 \times 0.01 + 0.05 \times 0.99}$$"))
    assert page.css_first(".fig-scroll").attributes["tabindex"] == "0"


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"P(+ \mid \neg D) - P(-)", "P(+ | ¬D) − P(−)"),
        (r"\frac{a + b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1}{2} x", "(1/2) x"),
        (r"\frac{1}{120}\,(x + y)", "(1/120) (x + y)"),
        (r"1{,}099{,}511", "1,099,511"),
        (r"{\frac{1}{2}} x", "(1/2) x"),
        (r"\frac{1}{\frac{2}{3}}", "1/(2/3)"),
        (r"\left(\frac{1}{2}\right)^{10}", "(1/2)¹⁰"),
        (r"\sqrt{2\pi} e^{-x/2}", "√(2π) e^(−x/2)"),
        (r"X \perp\!\!\!\perp Y \mid Z_1", "X ⫫ Y | Z₁"),
        (r"X \not\perp Y", "X not ⊥ Y"),
        (r"\mathcal{N}(\mu, \sigma^2)", "N(μ, σ²)"),
        (r"\log x + \operatorname{Beta}(8, 4)", "log x + Beta(8, 4)"),
        (r"\begin{aligned} ab &= 1 \\ &\approx 2 \end{aligned}", "ab = 1\n   ≈ 2"),
    ],
)
def test_formulas_in_a_terminal(tex, plain):
    assert markdown(f"${tex}$").plain == plain


BITS = [
    *"$`*_|\\{}[]()<>&#%^@\n\"' a1-",
    "$$",
    "\n\n",
    "\\frac",
    "\\text{",
    "|---|",
    "\ufdd0",
    "```",
]


@settings(derandomize=True, deadline=None, max_examples=repeats(300))
@given(*[st.lists(st.sampled_from(BITS), max_size=25).map("".join)] * 2)
def test_any_text_is_rendered_inert_or_refused(source, value):
    with suppress(RenderError):
        text = fill(source, *[value] * source.count("@"))
        inert(text)
        assert "\ufdd0" not in text.html + text.plain


def test_a_page_has_curly_quotes_and_a_terminal_straight_ones():
    text = fill("""Say "@ is *ill*", (c) or `"no"` of $A'$.""", "Sam's dog")
    assert inert(text).text().startswith('Say “Sam’s dog is ill”, (c) or "no" of')
    assert inert(fill("A @.", "'fair' coin")).text() == "A ‘fair’ coin."
    assert text.plain.startswith("""Say "Sam's dog is ill",""")


def test_a_page_has_minus_signs():
    assert inert(fill("From @ to @, `@`", -3, "-0.5", -1)).text() == "From −3 to −0.5, -1"
    signed = table(["x", "COVID-19"], [[-2, Fraction(-1, 3)]])
    assert [cell.text() for cell in inert(signed).css("th, td")] == ["x", "COVID-19", "−2", "−1/3"]


def test_punctuation_is_tied_to_its_formula():
    text = markdown("So ($x$) and $P(A, B, C) = P(A) P(B | A) P(C | A, B)$. Then $y$ too.")
    first, *_, last = [span.text() for span in inert(text).css(".fig-tied")]
    assert (first, last[-2:]) == ("(x)", ").")
    assert text.plain.count(".") == 2


@pytest.mark.parametrize(
    ("latex", "dollars"),
    [(r"Is \(P(A \mid @)\) it?", r"Is $P(A \mid @)$ it?"), (r"\[ a \\ [@] \]", r"$$ a \\ [@] $$")],
)
def test_latex_delimiters_mean_the_same_as_dollars(latex, dollars):
    assert fill(latex, 2).html == fill(dollars, 2).html
