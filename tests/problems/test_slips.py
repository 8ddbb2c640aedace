"""A spec is read as its author meant it, or is refused at the line of the slip."""

import json
import re

import pytest

from grader.problems import SpecError, check, draw, parse_exercise, restore, starter_spec
from tests.problems.specs import PART, evaluate, fault_in, problem, spec, use_fully, verdicts

GOOD = spec()


def with_param(expression):
    return spec(params=f"p: 0.5\nq: {expression}")


def with_options(options, answer="u"):
    return spec(part=f"kind: choice\nshuffle: no\noptions: {options}\nanswer: {answer}")


SLIPS = [
    *(
        (with_param(slip), 4, "separate numbers")
        for slip in (
            *("10,000", "12,500", "1,250,000", "0,25", "2,5", "p * 1,500", "pick([1,000, 2,000])"),
            *("pick([1,500, 2,500])", "pick([500, 1,500])", "pick([1,500,2,500])", "max(p, 1,500)"),
            *("pick([0,25, 0,75])", "between(1, 1,500)", "[100,200, 300,400]"),
        )
    ),
    (with_param("5% + 1"), 4, "as a decimal"),
    (spec(statement="One.\n{{ 10,000 * 2 }}"), 6, "separate numbers"),
    (with_options("[u, 1,500 kg, 2,600 kg]"), 11, "separate numbers"),
    (with_options("[u, P(C|A,B), P(C)]"), 11, "'P(C|A' is cut short"),
    (with_options(r"[u, $A \perp B \mid C, D$]"), 11, "cut short"),
    (with_options("[u, Yes, they are, No, they differ]"), 11, "cut short"),
    (spec(part=PART + "\nhints: [First of all, add them.]"), 11, "cut short"),
    (spec(more="stories:\n  - {town: Bath, in Somerset}"), 12, "a comma ends the item"),
    (spec(more="stories:\n  - ball: Ball #1"), 12, "for a comment"),
    (spec(more="stories:\n  - sizes: [1,000, 2,500]"), 12, "separate numbers"),
    (spec(statement="{{ story.n * 2 }}", more="stories: [{n: 5}]"), 5, "number(story.n)"),
    (spec(statement="{{ story.n + story.m }}", more="stories: [{n: 5, m: 1}]"), 5, "is text"),
    (spec(statement="{{ story.n == 5 }}", more="stories: [{n: 5}]"), 5, "is text"),
    *(
        (GOOD.replace("What?", f'"What is ${tex}$?"'), 8, "single quotes")
        for tex in (r"\Pr(A)", r"\Lambda", r"A \nRightarrow B", r"a\ b", r"a\_b", r"\theta")
    ),
    *(
        (GOOD.replace("What?", ask), 8, "for a comment")
        for ask in ("Is ball #1 red?", "What is the # of heads?", "Count the # heads", "Roll. #1?")
    ),
    (spec(statement="One.\n\n![a net](net.png)"), 7, "no file net.png"),
    (spec(statement="One.\n![a net](https://example.edu/net.png)"), 6, "from elsewhere"),
    (spec(statement="![a dot](data:image/png;base64,AAAA)"), 5, "beside the spec"),
    (spec(statement="![a net](my net.png)"), 5, "goes in < >"),
    (spec(statement='One.\n<img src="net.png">'), 6, "HTML is shown as text"),
    (spec(statement="[One](https://example.edu).\nSee [notes](notes.pdf)."), 6, "leads nowhere"),
]


@pytest.mark.parametrize(("source", "line", "message"), SLIPS, ids=range(len(SLIPS)))
def test_a_slip_is_refused_but_a_published_version_still_marks(source, line, message):
    error = fault_in(source)
    assert (error.line, message in error.message) == (line, True), error
    published = parse_exercise(source, "sample", published=True)
    issued = draw(published, 0)
    restored = restore(published, json.loads(json.dumps(issued.stored)))
    assert restored.sheet() == issued.sheet()
    assert verdicts(restored, a=issued.parts["a"].answer) == ["correct"]


@pytest.mark.parametrize(
    "source",
    [
        *map(
            with_param,
            (
                *("between(100,500)", "between(100,500, 50)", "between(1,500,10)", "range(1,100)"),
                *("pick([100,200,300])", "pick([50,100, 150])", "[[0,1], [1,2]]", "(1,100)"),
                *("pick([0.1,0.250])", "max(1,2)", "comb(200,100)", "7 % 3 + 1", "1, 2"),
                "text('10,000')",
            ),
        ),
        with_options("[u, 'P(C|A,B)', $5, $10, a), b)]"),
        with_options("[u, Yes, No, cannot tell]"),
        with_options("[u, $a$, 5 $, 10 $]"),
        spec(part=PART + "\nhints: [Think., then add.]"),
        spec(statement="{{ story.n + ' kg' }} {{ number(story.n) * 2 }}", more="stories: [{n: 5}]"),
        spec(statement="[Notes](https://example.edu/a.pdf), [more](/explore) and `![a](b.png)`."),
        GOOD.replace("What?", r'"What is $\\Pr(A)$?\nSay \"why\". \u00e9"'),
        GOOD.replace("What?", r"'What is $\Pr(A)$, ball #1?'"),
    ],
)
def test_what_only_looks_like_a_slip_is_read(source):
    assert use_fully(source)["a"].score == 1


@pytest.mark.parametrize("comment", ["  # week 3", " # week 3", "   #todo", " #"])
def test_a_comment_may_end_any_line(comment):
    lines = spec(statement="A.", part=PART + "\nhints:\n  - Think").splitlines()
    source = "\n".join(line if line == "  A." else line + comment for line in lines)
    drawn = draw(parse_exercise(source, "sample"), 0)
    assert (drawn.exercise.title, drawn.parts["a"].hints[0].plain) == ("Sample", "Think")


@pytest.mark.parametrize(
    ("written", "html"),
    [
        ("{{ k }}*{{ k }}*{{ k }}", "9*9*9"),
        ("2*3*4 and a*b + c*d", "2*3*4 and a*b + c*d"),
        ("P(A)*P(B)*(1-p)*.5", "P(A)*P(B)*(1-p)*.5"),
        ("2**{{ k }} + 2**n", "2**9 + 2**n"),
        ("{{ f'{k}*{k}*{k}' }}", "9*9*9"),
        ("**{{ k }}*{{ k }}** and *so on*", "<strong>9*9</strong> and <em>so on</em>"),
        ("the *n*th and **{{ k }}**th", "the <em>n</em>th and <strong>9</strong>th"),
        ("in**dependent**, *P*(*A*)", "in<strong>dependent</strong>, <em>P</em>(<em>A</em>)"),
        ("`2*3*4`", "<code>2*3*4</code>"),
        ("> 0.5", "&gt; 0.5"),
        ("+", "+"),
        ("P = 0.1*{{ k }}\n+ 0.2*3\n- {{ k }}.", "P = 0.1*9\n+ 0.2*3\n- 9."),
        ("Given:\n- 3 balls\n- 4 urns", "<p>Given:</p><ul><li>3 balls</li><li>4 urns</li></ul>"),
    ],
)
def test_arithmetic_is_not_taken_for_formatting(written, html):
    statement = problem(params="p: 0.5\nk: 9", statement=written).statement
    assert statement.inline == html
    assert statement.plain.count("*") == html.count("*")


def test_signs_can_be_options():
    part = "kind: distribution\noutcomes: ['+', '-']\nanswer: [0.25, 0.75]"
    assert problem(part=part).parts["a"].kind.options == ["+", "-"]


@pytest.mark.parametrize("options", ["[yes, no, unsure]", "[true, false]", "[Yes, No]"])
@pytest.mark.parametrize("answer", ["yes if big == yes else no", "true if big else false", "big"])
def test_an_option_does_not_hide_yes_and_no(options, answer):
    for p, right in ((0.7, "a"), (0.2, "b")):
        part = f"kind: choice\nshuffle: no\noptions: {options}\nanswer: {answer}"
        assert problem(params=f"p: {p}\nbig: p > 0.5", part=part).parts["a"].answer == right


@pytest.mark.parametrize(
    "source",
    [
        "word == no and word != yes and not word",
        "(2 if word else 1) == 1 and not any([word])",
        "no in ['yes', word] and {no: 1}[word] == {'false': 1}[no]",
        "posterior(satellite(), 'B', {'E': word}) == posterior(satellite(), 'B', {'E': no})",
        "'maybe' != no and 'maybe' != yes and (1 if 'maybe' else 0) == 1",
    ],
)
@pytest.mark.parametrize("word", ["no", "False"])
def test_the_words_for_false_are_false(source, word):
    assert evaluate(source, word=word) is True


STARTER = starter_spec("sample").splitlines()
DAMAGE = {
    "a tab": (r"^ +(?=[^ #])", "\t"),
    "no-break spaces": (r"^  (?= *[^ #])", "\xa0\xa0"),
    "no colon": (r"^( *(?:- )?\w+):", r"\1"),
    "no space": (r"^( *(?:- )?\w+): (?=\w)", r"\1:"),
    "one space more": (r"^(?= *\w+: (?!.*=>))", " "),
    "an unclosed hole": (r"\}\}", "}"),
    "a bad name": (r"^([^#]*)\{\{ ", r"\1{{ oops + "),
    "a division by zero": (r"^([^#]*)\{\{ ", r"\1{{ 1 / 0 + "),
    "bad TeX": (r"\\(times|mid|frac)", r"\\oops"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("style", ["|", ">"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_an_error_names_the_damaged_line(damage, style, newline):
    lines, tried = [line.replace(": |", f": {style}") for line in STARTER], 0
    for n, line in enumerate(lines):
        damaged = re.sub(*DAMAGE[damage], line, count=1)
        if damaged != line and not line.lstrip().startswith("#"):
            source, tried = newline.join([*lines[:n], damaged, *lines[n + 1 :]]), tried + 1
            assert fault_in(source).line == n + 1, damaged
    assert tried


def test_a_fault_in_a_long_expression_is_at_its_own_line():
    for last, message in (
        ("oops]", "unknown name"),
        ("3 4]", "cannot read"),
        ("2,000]", "separate"),
    ):
        error = fault_in(with_param(f">\n  ['é\\times',\n  2,\n  {last}"))
        assert (error.line, message in error.message) == (7, True)


def test_a_later_format_is_refused_before_its_fields():
    with pytest.raises(SpecError, match=r"line 1, format: .* upgrade"):
        parse_exercise("format: 2\nnovelty: 1\n" + GOOD, "sample")
    assert check(parse_exercise("format: 1\n" + GOOD, "sample"), seeds=2).passed
