"""What students type for a probability, a number or a count, and the value that it has."""

import math
from fractions import Fraction
from statistics import NormalDist

import pytest

from grader.marking import KINDS, BadPart, Unreadable
from grader.rendering.tex import formula_html

PROBABILITY, NUMBER, COUNT = (KINDS[name]() for name in ("probability", "number", "count"))


def cases(table):
    return [(typed, expected) for expected, lines in table.items() for typed in lines.split(" ¦ ")]


PROBABILITIES = {
    "0.154": (
        " 0.154  ¦ +0.154 ¦ ,154 ¦ 0.154... ¦ 0.154… ¦ 0,154. ¦ 0.154, ¦ =0.154 ¦ ~0.154 ¦ '0.154"
        " ¦ “0.154” ¦ 0·154 ¦ 0. 154 ¦ 15.4 percent ¦ 15.4 per cent ¦ %15,4 ¦ 154‰ ¦ 15.4% chance"
        " ¦ 15.4…% ¦ ٠٫١٥٤ ¦ ۱۵٫۴٪ ¦ ०.१५४ ¦ 0。154 ¦ １５．４％ ¦ 𝟎.𝟏𝟓𝟒 ¦ \u200e0.1\u200b54\u00ad"
        " ¦ 15,4\u202f% ¦ 0.154\n ¦ 1.54E−1 ¦ 1,54e-1 ¦ 1.54 x 10^-1 ¦ 1.54X10^(-1) ¦ 1.54·10⁻¹"
        r" ¦ 1.54*10**-1 ¦ $0.154$ ¦ \(15.4\,\%\) ¦ 0{,}154 ¦ \boxed{0.154} ¦ 1.54\times10^{-1}"
        r" ¦ P(D \mid +) \approx 0.154 ¦ p=.154 ¦ P(X=1|Y=0) = 0.154 ¦ Answer: 0.154 ¦ x = 0.154"
        " ¦ about 0.154 ¦ approx. 15.4% ¦ The answer is 0.154. ¦ 0.154 (3 s.f.) ¦ 0.154 to 3 dp"
        " ¦ 0.009/0.0585 = 0.154 ¦ 2/13 ≈ 0.1538... ≈ 15.4% ¦ P(D|+) = P(+|D)P(D)/P(+) = 0.154"
        " ¦ 0,009/0,0585 = 0,154 ¦ 2/13 => 0.154 ¦ 100% - 84.6% ¦ 1.54×10-1 ¦ 1.54*10^1%"
        " ¦ P(D|-) = 0.154 ¦ p1 = 0.154 ¦ e = 0.154 ¦ x1 = 0.154 ¦ P(D|+): 0.154"
    ),
    "2/13": (
        "2 / 13 ¦ 2÷13 ¦ 2⁄13 ¦ ²⁄₁₃ ¦ 2 out of 13 ¦ 2 of 13 ¦ 2 chances in 13 ¦ two in 13"
        " ¦ 2 over 13 ¦ 1 in 6.5 ¦ 1 in 6,5 ¦ a 2 in 13 chance ¦ 0,9*0,01/(0,9*0,01+0,05*0,99)"
        " ¦ (.9)(.01)/[(.9)(.01)+(.05)(.99)] ¦ 0.9(0.01)/(0.9(0.01)+0.05(0.99)) ¦ 0.9%/5.85%"
        " ¦ 0.9·0.01/0.0585 ¦ 9,000/58,500 ¦ 900/5,850 ¦ 9 000/58 500 ¦ 9/1000 ÷ 117/2000"
        r" ¦ \dfrac{0.9 \cdot 0.01}{0.0585} ¦ \frac{\frac{9}{1000}}{\frac{117}{2000}} ¦ 200/13%"
        r" ¦ \left(\frac{2}{13}\right) ¦ 15 5/13% ¦ 2/13*100% ¦ 0.154 = 2/13 ¦ 9e-3/5.85e-2"
    ),
    "1/1000": (
        "1 in 1,000 ¦ 1 in 1 000 ¦ 1/1,000 ¦ 1 in 10^3 ¦ 1 out of 1'000 ¦ 10⁻³ ¦ 10% of 1%"
        " ¦ 0.001 000 ¦ 1,000 in 1,000,000 ¦ 1 in every 1000 people"
        " ¦ 2,000/2,000,000 ¦ 1,000e-3 ¦ 1,000 × 10^-3"
    ),
    "1/3": r"⅓ ¦ 33⅓% ¦ 33 1/3 % ¦ 0.(3) ¦ 0.3̅ ¦ 0.\overline{3} ¦ \frac13 ¦ 33\frac{1}{3}\%",
    "2/3": "0.66... ¦ 0,666… ¦ 66.666...% ¦ 0.6 repeating ¦ 0.666 recurring ¦ 0.6r ¦ 0.6̇",
    "1/7": "0.142857142857... ¦ 0.1̇42857̇",
    "1/11": "0.0909...",
    "0.999": "0.999...",
    "0.6": "60-40",
    "1/6": r"1/2·1/3 ¦ 0.1\bar{6} ¦ 0.1666... ¦ 1/3! ¦ 2!2!/4! ¦ 4!/(3! 4!) ¦ ½ × ⅓",
    "0.15385": "15,385%",
    "0.3125": r"C(5,2)*0.5^5 ¦ \binom{5}{2}(1/2)^5 ¦ 5C2/32 ¦ (5 choose 2)/2⁵",
    "0.128": "0.8^2(0.2) ¦ 0.8²·0.2 ¦ (80%)^2 * 20%",
    "0.5": "5,000/10,000",
    "0.25": "0.5(1-0.5) ¦ 0.5 (0.5) ¦ ۰/۲۵ ¦ ۱/۴ ¦ ۰/۵ × ۰/۵ ¦ sqrt(1/16) ¦ (1/16)^0.5",
    "0": "zero ¦ 0.0 ¦ -0 ¦ 0/5",
    "1": "1. ¦ 100% ¦ 1,000 ¦ 1.000 ¦ One",
}
NUMBERS = {
    "1.5": r"1 1/2 ¦ 1½ ¦ 1 ½ ¦ 1 and 1/2 ¦ 1\frac{1}{2} ¦ 1,5 ¦ 1,50 ¦ E[X] = 1.5 ¦ 150%",
    "-1.5": "-1 1/2 ¦ –1½ ¦ - 1.5 ¦ minus 1.5 ¦ μ = −1,5 ¦ (-1.5) ¦ 3/-2",
    "1234.5": "1,234.5 ¦ 1.234,5 ¦ 1 234,5 ¦ 1’234.5 ¦ ١٬٢٣٤٫٥ ¦ 1234,500",
    "1.024": "1.024 ¦ 1,024 + 0,0 ¦ 1,0240",
    "512": "0.5 * 1,024 ¦ 2^3^2",
    "-4": "-2^2 ¦ -2²",
    "2": "1/½ ¦ 1/2 ÷ 1/4 ¦ √4 ¦ Sqrt(4) ¦ ln(e^2) ¦ sqrt(2)^2 ¦ \\sqrt[3]{8} ¦ 3 - 1 ¦ 1--1",
    "0": "sqrt(2)^2 - 2 ¦ ln 1 ¦ exp(ln(3)) - 3",
    "1": "0·1/4 + 1·1 = 1 ¦ 3(1/3)",
}
COUNTS = {
    1048575: (
        "1,048,575 ¦ 1.048.575 ¦ 1 048 575 ¦ 1'048'575 ¦ 1_048_575 ¦ 10,48,575 ¦ 2**20-1"
        r" ¦ 2^{20}-1 ¦ 2ˆ20 – 1 ¦ 2^n - 1 = 1048575 ¦ 2^20 - 1 = 1,048,575 ¦ 1{,}048{,}575"
        r" ¦ 1\,048\,575"
    ),
    16: "(3-1)*2*4 ¦ (3−1)(2)(4) ¦ 2x2x4 ¦ 2·2·4 ¦ 2·8 ¦ 16 free parameters ¦ 16. ¦ 16,0 ¦ 1.6e1",
    1000: "1,000 ¦ 1e3 ¦ 10³",
    10: "5 nCr 2 ¦ nCr(5,2) ¦ 5nCr2 ¦ ⁵C₂ ¦ ₅C₂ ¦ 5 nPr 2 / 2!",
    32: "2⁵ ¦ 2^⁵",
    2**100: "1267650600228229401496703205376 ¦ 4^50",
}


@pytest.mark.parametrize(("typed", "value"), cases(PROBABILITIES))
def test_probability(typed, value):
    assert PROBABILITY.read(typed) == Fraction(value)


@pytest.mark.parametrize(("typed", "value"), cases(NUMBERS))
def test_number(typed, value):
    assert NUMBER.read(typed) == Fraction(value)


@pytest.mark.parametrize(("typed", "value"), cases(COUNTS))
def test_count(typed, value):
    assert COUNT.read(typed) == value


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1/√(2π)", 1 / math.sqrt(2 * math.pi)),
        (r"\frac{1}{\sqrt{2\pi}} e^{-\frac{1}{2}}", math.exp(-0.5) / math.sqrt(2 * math.pi)),
        (r"\frac{1}{2}\exp(-1)", math.exp(-1) / 2),
        ("2e^-2", 2 * math.exp(-2)),
        ("0.5e^(-0.5)", 0.5 * math.exp(-0.5)),
        ("2 x exp(1)", 2 * math.e),
        ("Φ(1.96)", NormalDist().cdf(1.96)),
        (r"2\Phi(1) - 1", 1 - 2 * NormalDist().cdf(-1)),
        ("Phi((3 - 1)/4) - Phi(-0,5)", NormalDist(1, 4).cdf(3) - NormalDist(1, 4).cdf(-1)),
        ("(1 - Φ(10)) * 1e24", 7.619853024160527),
        ("√2/2", math.sqrt(0.5)),
        ("(1 - 1e-9)^1e9", math.exp(-1 - 5e-10)),
    ],
)
def test_irrational_values(typed, value):
    assert float(NUMBER.read(typed)) == pytest.approx(value, rel=1e-12)


def test_a_value_below_the_smallest_float_is_not_zero():
    assert 0 < PROBABILITY.read("exp(-1000)") < Fraction(1, 10**434)


UNREADABLE_NUMBERS = {
    "could mean": (
        "1,024 ¦ 1/1,024 ¦ 0,5*1.000 ¦ 2·5 ¦ 1/2% ¦ 7.6e^-24 ¦ 5e^-20 ¦ 2^1/2"
        " ¦ 9×10^-3/5.85×10^-2 ¦ 1/2 / 1/4 ¦ 1 (1/2) ¦ 0.1(6) ¦ 1 125/253 ¦ 0·9×0·01 ¦ 1.5×10-3"
        " ¦ 50/50 ¦ 50-50 ¦ 50%–50% ¦ 70-30 ¦ ۱/۵"
    ),
    "a digit repeats": "0.6... ¦ 0.16… ¦ 0,3 ...",
    "which digits repeat": "0.16 recurring",
    "Phi(z)": "phi(1) ¦ φ(1)",
    "decimals or thousands": "1 in 1.000 ¦ 1/1.000",
    "divisor": "1/2pi ¦ 0.009/(0.9)(0.01) ¦ 1/2(3)",
    "applies to": "√2π ¦ ln 2^3",
    "more than one": "1 or 2 ¦ 0.1, 0.2 ¦ 0.1; 0.2 ¦ P(A) = 0.1, P(B) = 0.2 ¦ 1\n2 ¦ a=1 or a=2",
    "range": "0.15 ± 0.01 ¦ 0.15 +/- 0.01 ¦ 0.15 +- 0.01 ¦ <0.2 ¦ >= 0.1 ¦ 1 to 2",
    "sides": "2/13 = 0.9 ¦ 2^10 = 1023 ¦ 0.154 = 0.846",
    "once": "0.154 (15.4%) ¦ 2/13 (0.154) ¦ 0.15(2/13) ¦ 24 (3*8) ¦ 2^10-1 (1023)",
    "no sign": "1 2 ¦ 0.1 0.2 ¦ 1/2 1/3 ¦ 1 5/4",
    "one number": "1.2.3 ¦ 0.1,0.2 ¦ 1,23,4 ¦ 1..2",
    "date": "2/13/2026 ¦ 2026-02-13",
    "odds": "2:11",
    "base": "log(2)",
    "zero": "1/(1-1) ¦ 0^-1",
    "no value": "sqrt(-1) ¦ ln(0) ¦ (-8)^0.5",
    "too large": "9^9^9^9 ¦ 1e-999999 ¦ 99999! ¦ exp(1e9) ¦ 1e9999*1e9999 ¦ 0.5^1e9 ¦ 1e-9999%",
    "nested": f"{'(' * 200}1{')' * 200} ¦ {'-' * 400}1 ¦ {'1^' * 200}1",
    "500 characters": f"{'1' * 501} ¦ {'ﷺ' * 100}",
    "bracket": "(1 ¦ 1) ¦ (1]",
    "missing": "1 + ¦ *2 ¦ 2^ ¦ %",
    "no number": "p = ¦ . ¦ ?",
    "not part of": "inf ¦ 2₁₀ ¦ 5k ¦ one third ¦ p != 0.5 ¦ not 0.5 ¦ 1\x1b[2J ¦ \\frac{1}",
    "power of ten": "2 e-1 ¦ 2e - 1",
}


@pytest.mark.parametrize(("typed", "cause"), cases(UNREADABLE_NUMBERS))
def test_the_message_names_the_cause_and_a_form_that_works(typed, cause):
    with pytest.raises(Unreadable) as refusal:
        NUMBER.read(typed)
    message = str(refusal.value)
    assert message.endswith(NUMBER.advice)
    assert cause in message.removesuffix(NUMBER.advice)
    assert message.isprintable()


@pytest.mark.parametrize("typed", UNREADABLE_NUMBERS["could mean"].split(" ¦ "))
def test_both_meanings_that_a_message_offers_can_be_typed(typed):
    message = NUMBER.mark(typed, 0).feedback
    one, other = message.split("could mean ")[1].split(":")[0].split(" or ")
    assert NUMBER.read(one) != NUMBER.read(other)


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        (PROBABILITY, "15,4", "did you mean 15.4%?"),
        (PROBABILITY, "13/2", "at most 1"),
        (PROBABILITY, "150%", "at most 1"),
        (PROBABILITY, "0.15-0.16", "negative"),
        (COUNT, "-3", "negative"),
        (COUNT, "7/2", "not a whole number"),
        (COUNT, "1.000", "decimals or thousands"),
        (COUNT, "sqrt(2)^400", "too large"),
    ],
)
def test_values_that_the_kind_cannot_have(kind, typed, cause):
    mark = kind.mark(typed, 1)
    assert mark.verdict == "unreadable"
    assert cause in mark.feedback


@pytest.mark.parametrize(
    ("kind", "typed", "read_as"),
    [
        (PROBABILITY, "0,154", "0.154"),
        (PROBABILITY, r"\frac{2}{13}", "2/13 ≈ 0.153846"),
        (PROBABILITY, "1 in 1,000", "1/1000 = 0.001"),
        (COUNT, "2¹⁰−1", "2^(10)-1 = 1023"),
        (COUNT, "2^70", "2^70 = 1180591620717411303424"),
        (COUNT, "10^9000", "10^9000 = 1e9000"),
    ],
)
def test_the_mark_says_how_the_answer_was_read(kind, typed, read_as):
    assert kind.mark(typed, 1).read_as == read_as


@pytest.mark.parametrize(
    ("kind", "key", "written"),
    [
        (PROBABILITY, Fraction(2, 13), "0.1538"),
        (PROBABILITY, 0.034228656, "0.034228656"),
        (PROBABILITY, 1 - Fraction(1, 30000), "0.999967"),
        (PROBABILITY, 1 - Fraction(1, 10**600), "1 - 1e-600"),
        (PROBABILITY, 7.619853024160527e-24, "7.62e-24"),
        (PROBABILITY, 1.0000000000000049, "1"),
        (NUMBER, Fraction(-1000000, 7), "-142857"),
        (NUMBER, 0.1 + 0.2, "0.3"),
        (COUNT, 16.0, "16"),
        (COUNT, 2**5000 - 1, "2^5000 - 1"),
        (COUNT, 2 * 3**2000, "2*3^2000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_model_answers(kind, key, written):
    assert kind.write(kind.key(key)) == written
    assert kind.mark(written, key).verdict == "correct"


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        (PROBABILITY, 1.2),
        (PROBABILITY, Fraction(-1, 10**30)),
        (PROBABILITY, True),
        (NUMBER, math.nan),
        (NUMBER, "0.5"),
        (NUMBER, [1]),
        (COUNT, 2.5),
        (COUNT, -1),
        (COUNT, 2.0**70),
    ],
)
def test_keys_that_do_not_suit_the_kind(kind, key):
    with pytest.raises(BadPart):
        kind.key(key)


@pytest.mark.parametrize("kind", [COUNT, NUMBER])
@pytest.mark.parametrize(
    "noun",
    [
        "images",
        "E-mails.",
        "causal orders",
        "bags in total",
        "ways",
        "paths",
        "births",
        "parameters",
        "diameters",
        "mice",
        "children",
        "CPT entries",
        "data points",
        "x-rays",
        "classes",
        "rows in the table",
    ],
)
def test_a_noun_may_say_what_was_counted(kind, noun):
    assert kind.read(f"88 {noun}") == kind.read(f"n = 8*(10+1) {noun}") == 88


NOT_NOUNS = (
    "million ¦ millions ¦ million images ¦ hundreds ¦ dozens ¦ lakhs ¦ thirds ¦ halves ¦ fifths"
    " ¦ tenths ¦ elevenths ¦ sixteenths ¦ twentieths ¦ hundredths ¦ millionths ¦ or more"
    " ¦ or less ¦ less ¦ plus ¦ times ¦ fewer images ¦ pairs ¦ percents ¦ k ¦ squared"
    " ¦ milion images ¦ k people ¦ twenties ¦ heads or tails"
)


@pytest.mark.parametrize("kind", [COUNT, NUMBER])
@pytest.mark.parametrize("words", NOT_NOUNS.split(" ¦ "))
def test_a_word_that_could_change_the_value_is_not_dropped(kind, words):
    assert kind.mark(f"3 {words}", 3).verdict == "unreadable"


@pytest.mark.parametrize("typed", ["0.5 minutes", "11.4g", "289 s²", "10 per ml", "3 kilometres"])
def test_a_measure_could_be_in_another_unit_than_the_questions(typed):
    assert NUMBER.mark(typed, 1).feedback.startswith("Leave out")


def test_a_probability_has_a_noun_only_as_a_frequency():
    assert PROBABILITY.read("34 out of 178 images") == Fraction(34, 178)
    coin = KINDS["distribution"](["head", "tail"])
    assert coin.mark("0.2 tails; 0.8 heads", [0.2, 0.8]).verdict == "unreadable"


def test_a_step_may_multiply_by_100_to_make_a_percentage():
    assert PROBABILITY.read("2/13 x 100 = 15.4%") == Fraction("0.154")
    assert PROBABILITY.mark("2/13 x 100 = 0.154%", 0.154).verdict == "unreadable"


@pytest.mark.parametrize(
    ("unit", "same", "other"),
    [
        (
            "kg",
            r"20 kg ¦ 20kg ¦ 20 Kilograms. ¦ 2*10 kg = 20 (kg) ¦ 20\,\text{kg}",
            "20 g ¦ 20 stones",
        ),
        ("milliseconds", "20 ms ¦ about 20 msec", "20 s ¦ 20 ms²"),
        ("square minutes", "20 min² ¦ 20 minutes squared", "20 min"),
        ("per hour", "20/h ¦ 20 h⁻¹ ¦ 20 per hr", "20 h ¦ 20 per day"),
        ("%", "20% ¦ 20 percent ¦ 20", "20 kg"),
        ("euros", "€20 ¦ 20€ ¦ 20 EUR", "£20"),
        (["knots", "kn"], "20 knots ¦ 20 kn", "20 km"),
    ],
)
def test_an_answer_may_have_the_parts_own_unit(unit, same, other):
    kind = KINDS["number"](unit=unit)
    assert {kind.read(typed) for typed in same.split(" ¦ ")} == {20}
    assert {kind.mark(typed, 20).verdict for typed in other.split(" ¦ ")} == {"unreadable"}


def test_whatever_the_question_counts_is_a_noun():
    assert KINDS["count"](ask="How many pairs are there?").read("10 pairs") == 10
    assert KINDS["count"](ask="On how many days?").read("1 day") == 1


@pytest.mark.parametrize("fields", [{"ask": "What are the odds of rain?"}, {"unit": "odds"}])
def test_odds_can_be_typed_where_they_are_asked_for(fields):
    kind = KINDS["number"](**fields)
    right = "3:1 ¦ 3 to 1 ¦ Odds: 75% : 25% ¦ O(R) = (3/4):(1/4) = 3 ¦ 3:1 in favour ¦ O(R): 3"
    assert {kind.read(typed) for typed in right.split(" ¦ ")} == {3}
    for typed in ("3:1 against", "3-1", "3 in 4", "1:2:3", "3:"):
        assert kind.mark(typed, 3).verdict == "unreadable"


def test_a_ratio_is_no_answer_to_a_question_about_log_odds():
    assert KINDS["number"](ask="What are the log odds?").mark("3:1", 3).verdict == "unreadable"


def test_the_working_is_typeset_for_a_student_who_is_typing():
    def preview(kind, typed):
        return kind.preview_tex(*kind.reading(typed))

    assert preview(PROBABILITY, "0,154") == ""
    assert preview(PROBABILITY, "2 in 13") == r"\dfrac{2}{13} \approx 0.153846"
    assert preview(PROBABILITY, "Phi(0)") == r"\Phi(0) = 0.5"
    for kind, table in ((PROBABILITY, PROBABILITIES), (NUMBER, NUMBERS), (COUNT, COUNTS)):
        for typed, _ in cases(table):
            assert not (tex := preview(kind, typed)) or "<math" in formula_html(tex)
