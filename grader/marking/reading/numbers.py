"""Reads one number, perhaps with a label in front and some working: `P(+) = 117/2000 = 5.85%`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from quicktions import Fraction

from grader.marking.decimals import digits, rounded, written
from grader.marking.marks import Unreadable
from grader.marking.reading import notation
from grader.marking.reading.arithmetic import evaluate
from grader.marking.reading.grammar import WORDS
from grader.marking.reading.numerals import decimal_marks
from grader.marking.reading.text import bare, outline, quote, split_outside_brackets, tidy, unwrap
from grader.marking.reading.units import Wording
from grader.marking.tolerance import is_rounding

# Most answers are one decimal, percentage or fraction, and can skip everything else. Those that
# have two meanings, such as 1,024 and 50/50, cannot.
_DECIMAL = re.compile(
    r" *(?!-?[1-9]\d{0,2},\d{3}\b)(?=-?[.,]?\d)(-?\d*)(?:[.,](\d+))? ?(%)? *", re.ASCII
)
_FRACTION = re.compile(r" *(?!50/50\b)(-?\d+)/([1-9]\d*) *", re.ASCII)
_EQUALS = r"(?i)(?<![<>!/])[=~→]+|(?<=[^\d\s]) ?:=?|\b(?:is|equals)\b"
_SECOND_ANSWER = re.compile(r"[\d%)] ?(?:;|,(?!\d)|\b(?:or|and)\b)")
_BRACKET_BEHIND = re.compile(r"(.*[\d%])( ?)\((#+)\)")


class Reading(NamedTuple):
    value: Fraction
    arithmetic: str  # with one meaning only

    @property
    def shown(self) -> str:
        """How the text was read, for the student to check."""
        if (decimal := _DECIMAL.fullmatch(self.arithmetic)) and not decimal[3]:
            return self.arithmetic
        if self.value.denominator == 1 and abs(self.value) < 10**60:
            return f"{self.arithmetic} = {self.value}"
        number = rounded(self.value, 15)
        if Fraction(number) != self.value:
            return f"{self.arithmetic} ≈ {digits(self.value, 6)}"
        value = written(number)
        return value if value == self.arithmetic else f"{self.arithmetic} = {value}"


def read_number(
    text: str, admits: Callable[[Fraction], bool], wording: Wording, *, counting: bool = False
) -> Reading:
    """The one value that a text stands for. Raises `Unreadable`.

    Where the text has two meanings, those that `admits` refuses are set aside: 15,385% is a
    probability in one way only. If it refuses all, the caller gets one of them to explain.
    A frequency, such as "34 in 178 images", can have a noun whatever the wording.
    """
    if not (wording.units and "%" in text) and (plain := _plain(text, counting)):
        return plain
    text = tidy(text)
    steps = _steps(_divided_odds(text, wording.ask) if wording.wants_odds else text, wording)
    counted = wording.without_noun(steps[-1])
    if wording.nouns or notation.is_frequency(counted):
        steps[-1] = counted
    marks = decimal_marks(steps)
    *working, readings = (_readings(step, marks, counting) for step in steps)
    for earlier in working:
        readings = [one for one in readings if any(_agree(e.value, one.value) for e in earlier)]
    if not readings:
        raise Unreadable("The two sides of the = differ. Type only the value that you mean.")
    admitted = {one.value: one for one in readings if admits(one.value)}
    if len(admitted) > 1:
        one, other, *_ = (reading.arithmetic for reading in admitted.values())
        raise Unreadable(f"{quote(steps[-1])} could mean {one} or {other}: type the one you mean.")
    return next(iter(admitted.values()), readings[-1])


def is_label(text: str) -> bool:
    """Whether a step of the working is in symbols, not in numbers."""
    text = notation.without_words(text)
    words = set(re.findall(r"[^\W\d_]+", text))
    in_numbers = re.search(r"\d", text) and (words <= WORDS or notation.is_frequency(text))
    return not in_numbers or text.startswith("*")  # an x in front is a name


def _plain(text: str, counting: bool) -> Reading | None:
    if (decimal := _DECIMAL.fullmatch(text)) and not (counting and decimal[2]):
        whole, places, percent = decimal.groups("")
        value = Fraction(int(whole + places), 10 ** (len(places) + 2 * len(percent)))
        return Reading(value, text.replace(" ", "").replace(",", "."))
    if fraction := _FRACTION.fullmatch(text):
        return Reading(Fraction(int(fraction[1]), int(fraction[2])), text.strip())
    return None


def _divided_odds(text: str, ask: str) -> str:
    """
    >>> _divided_odds("Odds: 0.75 : 0.25 = 3 to 1", "")
    'Odds: 0.75/0.25 = 3/1'
    """
    direction = "against" if "against" in ask else "in favou?r|for"
    steps = split_outside_brackets("=", re.sub(rf"(?i) (?:{direction})$", "", bare(text)))
    if re.search(r"(?i) (?:against|in favou?r|on)$", steps[-1]):
        raise Unreadable("Leave out the words, and give the odds the way round that is asked for.")
    if notation.is_frequency(notation.without_words(steps[-1])):
        raise Unreadable("This is a probability, and odds are asked for. Type them as in 3:1.")
    if re.fullmatch(r"\d+-\d+", steps[-1]):
        raise Unreadable("A dash could mean odds or minus. For odds, type a colon, as in 3:1.")
    return " = ".join(map(_divided, steps))


def _divided(step: str) -> str:
    *label, left, right = ["", *split_outside_brackets(r":|\bto\b", unwrap(step))]
    *label_words, left = split_outside_brackets(r"(?i)\b(?:is|are)\b", left)
    if not left or is_label(left) or is_label(right) or not all(map(is_label, label)):
        return step
    sides = (side if re.fullmatch(r"[\d.,]+", side) else f"({side})" for side in (left, right))
    return ": ".join([*filter(None, label + label_words), "/".join(sides)])


def _steps(text: str, wording: Wording) -> list[str]:
    """The steps of the working that are in numbers. The last is the answer."""
    *working, last = map(bare, split_outside_brackets(_EQUALS, bare(text)))
    if not last:
        raise Unreadable("There is no number here.")
    if any(_SECOND_ANSWER.search(outline(step)) for step in working if is_label(step)):
        raise Unreadable("This looks like more than one answer.")
    *working, last = (wording.without_unit(notation.without_words(s)) for s in [*working, last])
    steps = [step for step in working if not is_label(step)]
    if last.endswith("%"):  # as in 2/13 * 100 = 15.4%
        steps = [re.sub(r"\* ?100$", "*100%", step) for step in steps]
    return [*steps, last]


def _readings(step: str, marks: set[str], counting: bool) -> list[Reading]:
    readings, errors = [], []
    for arithmetic in notation.meanings(step, marks, counting=counting):
        try:
            _refuse_restatement(arithmetic)
            readings.append(Reading(evaluate(arithmetic, exactly=counting), unwrap(arithmetic)))
        except Unreadable as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _refuse_restatement(arithmetic: str) -> None:
    """In `0.154(15.4%)` and `24 (3*8)`, the brackets may hold a factor or the same value again."""
    if not (match := _BRACKET_BEHIND.fullmatch(outline(arithmetic))):
        return
    before, inside = (arithmetic[slice(*match.span(group))] for group in (1, 3))
    in_another_form = any((sign in before) != (sign in inside) for sign in "%/")
    if before == inside or not (match[2] or in_another_form):
        return
    try:
        restated = _agree(evaluate(before), evaluate(inside))
    except Unreadable:  # the whole will be too, with a better message
        return
    if restated:
        raise Unreadable("Type the value once, or type * before the bracket to multiply.")


def _agree(one: Fraction, other: Fraction) -> bool:
    """Whether two steps could be the same value, rounded or cut short."""
    if one.denominator == other.denominator == 1:
        return one == other
    close = 50 * abs(one - other) <= abs(one)
    return close or is_rounding(other, one, 1) or is_rounding(one, other, 1)
