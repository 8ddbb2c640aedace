import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from statistics import correlation

import pytest

from grader.errors import InputError
from grader.problems import Library, SpecError, draw, parse_exercise, restore
from tests.problems.specs import PART, exercise, problem, spec, verdicts
from tests.support.effort import sample

CHOICE = """kind: choice
options: {up: It rises, down: It falls, flat: 'It stays at ${{ p }}$'}
answer: down"""


def second(part):
    return "b:\n    ask: And?\n    " + part.replace("\n", "\n    ")


def with_second(first, part, seed=0, **fields):
    return draw(parse_exercise(spec(part=first, **fields) + "  " + second(part), "sample"), seed)


def test_a_problem_is_the_same_in_every_process():
    script = (
        "from grader.problems import *\n"
        f"for e in map(Library().find, {sample(Library().paths, 3)}):\n"
        "    p = draw(e, 2**63); print(p.stored, p.sheet(), p.solution)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(outputs) == 1


def test_neighbouring_seeds_are_unrelated():
    values = [problem(seed).params["p"] for seed in range(500)]
    assert abs(correlation(values, values[1:] + values[:1])) < 0.15


def test_threads_do_not_disturb_each_other():
    spec = Library()["d-separation"]
    alone = [draw(spec, seed).stored for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda seed: draw(spec, seed).stored, range(40))) == alone


def test_a_negative_seed_is_refused():
    with pytest.raises(InputError, match="seed"):
        problem(-1)


def test_a_requirement_guards_a_derived_param_and_may_name_a_part():
    fields = {"params": "n: between(0, 4)\np: 1 / n", "more": "require: [n != 0, a < 0.5]"}
    assert {problem(seed, **fields).params["n"] for seed in range(40)} == {3, 4}


def test_impossible_evidence_is_the_authors_to_see_with_a_seed():
    with pytest.raises(SpecError, match=r"parts.a.answer: .* \(seed 5\)"):
        problem(5, part="kind: probability\nanswer: bayes(0, p, 0)")


def test_no_problem_is_issued_on_which_a_mistake_could_pass():
    part = PART + "\nmistakes:\n  m: {answer: 1 - p}"
    params = "p: pick([0.5, 0.501, 0.3])"
    assert {problem(seed, params=params, part=part).params["p"] for seed in range(20)} == {0.3}


def test_nor_one_on_which_an_accepted_rounding_leads_to_a_mistake():
    first = "kind: number\nanswer: p"
    later = "kind: number\nanswer: 5 * a\nmistakes:\n  m: {answer: 5}"
    drawn = [with_second(first, later, params="p: pick([1.04, 1.24])", seed=n) for n in range(20)]
    assert {each.params["p"] for each in drawn} == {1.24}


def test_a_mistake_applies_only_when_it_says():
    part = PART + "\nmistakes:\n  m: {answer: 1 - p, when: p != 0.5, say: 'Not {{ p }}.'}"
    assert problem(params="p: 0.5", part=part).parts["a"].mistaken_answers() == {}
    drawn = problem(params="p: 0.3", part=part)
    assert drawn.parts["a"].mistaken_answers() == {"m": "0.7"}
    assert drawn.parts["a"].say(drawn.mark({"a": "70%"})["a"].mistake).plain == "Not 0.3."


def test_a_mistake_that_equals_a_guessable_key_does_not_apply():
    drawn = problem(
        part="kind: boolean\nanswer: yes\nmistakes:\n  m: {answer: yes}\n  n: {answer: no}"
    )
    assert drawn.parts["a"].mistaken_answers() == {"n": "no"}


def test_errors_carry_but_not_from_a_printed_number():
    first, later = "kind: probability\nanswer: p / 2", "kind: probability\nanswer: a / 2"
    drawn = with_second(first, later, params="p: 0.6", statement="{{ percent(p) }}")
    for each in (drawn, restore(drawn.exercise, drawn.stored)):
        assert verdicts(each, a="0.4", b="0.2") == ["incorrect", "carried"]
        assert verdicts(each, a="0.6", b="0.3") == ["incorrect", "incorrect"]
        assert verdicts(each, a="", b="0.15") == ["blank", "correct"]


def test_a_student_value_that_breaks_a_formula_is_only_a_wrong_answer():
    drawn = with_second("kind: number\nanswer: 3", "kind: number\nanswer: 2 ** a / (a - 7)")
    for typed in ("7", "1e100"):
        assert verdicts(drawn, a=typed, b="5") == ["incorrect", "incorrect"]


def test_a_distribution_carries_in_the_shape_of_its_key():
    first = "kind: distribution\nanswer:\n  rain: 0.2\n  sun: 0.8"
    drawn = with_second(first, "kind: probability\nanswer: a.rain / 2")
    assert drawn.parts["a"].kind.options == ["rain", "sun"]
    assert verdicts(drawn, a="0.3; 0.7", b="0.15") == ["incorrect", "carried"]


def test_a_choice_is_shuffled_and_passed_on_by_id():
    assert {problem(seed, part=CHOICE).parts["a"].answer[0] for seed in range(30)} == set("abc")
    fixed = {problem(s, part=CHOICE + "\nshuffle: no").parts["a"].answer[0] for s in range(9)}
    assert fixed == {"b"}
    drawn = with_second(CHOICE, "kind: count\nanswer: len(a)")
    assert verdicts(drawn, a="It falls", b="4") == ["correct", "correct"]


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        ("kind: choice\noptions: [too high, too low]\nanswer: too low", "too low", "too high"),
        ("kind: choice\noptions: [yes, no, 010]\nanswer: 1 > 2", "no", "010"),
        ("kind: choice\noptions: [n / 4 for n in (1, 3)]\nanswer: 0.75", "0.75", "0.25"),
        ("kind: set\nnames: [A, B]\nanswer: []", "none", "A"),
        ("kind: set\nnames: range(1, 7)\nanswer: {2, 4}", "4, 2", "2"),
        ("kind: set\nnames: {r: Rain, s: Sun}\nanswer: [r]", "Rain", "Sun"),
        ("kind: ordering\nnames: [A, B]\nanswer: [B, A]", "B, A", "A, B"),
        ("kind: graph\nnames: [A, B]\nanswer: [(A, B)]", "B <- A", "B -> A"),
        ("kind: factorization\nnames: [A, B]\nanswer: [(A, B)]", "P(B|A) P(A)", "P(A) P(B)"),
        ("kind: distribution\noutcomes: [u, v]\nanswer: dict(v=0.9, u=0.1)", ".1; .9", ".9; .1"),
        ("kind: distribution\nanswer: posterior(satellite(), 'B')", ".99; .01", ".5; .5"),
    ],
)
def test_kinds_with_options(part, right, wrong):
    drawn = problem(part=part)
    drawn = restore(drawn.exercise, json.loads(json.dumps(drawn.stored)))
    typed = (right, drawn.parts["a"].answer, wrong)
    assert [verdicts(drawn, a=text)[0] for text in typed] == ["correct", "correct", "incorrect"]


@pytest.mark.parametrize(
    "key",
    [
        "answer: any_of(minimal_separators(p, 'X', 'Y'))",
        "answer: [C]\naccept: is_minimal_separator(p, 'X', 'Y', answer)",
    ],
)
def test_every_minimal_separator_is_right(key):
    params = "p: [tuple(e) for e in 'AX AB BX CB CY'.split()]"
    drawn = problem(params=params, part=f"kind: set\nnames: [A, B, C, X]\n{key}")
    marked = [verdicts(drawn, a=text)[0] for text in ("C", "A, B", "B", "A, B, C", "X")]
    assert marked == ["correct", "correct", "incorrect", "incorrect", "incorrect"]


def test_a_fault_in_a_test_for_right_answers_is_no_wrong_answer():
    drawn = problem(part="kind: count\nanswer: 2\naccept: 1 / (answer - 3) < 0")
    with pytest.raises(SpecError, match=r"parts\.a\.accept: division by zero"):
        drawn.mark({"a": "3"})


def test_the_sheet_is_inert_and_holds_no_key_or_seed():
    part = "kind: probability\nanswer: p * 0.123\nhints: Think.\nweight: 2"
    sheet = problem(987654321, params="p: 0.5", part=part, statement="<b>{{ '<i>' }}").sheet()
    assert sheet["statement"] == "<p>&lt;b&gt;&lt;i&gt;</p>"
    assert (sheet["parts"][0]["hints"], sheet["parts"][0]["weight"]) == (["<p>Think.</p>"], 2)
    assert not any(secret in json.dumps(sheet) for secret in ("0615", "987654321"))


def test_the_explorer_gets_the_numbers():
    more = "explore:\n  page: joint-table\n  joint: [[p, 1 / 3], [20000, 0]]"
    address = problem(params="p: 0.5", more=more).explore
    assert address == "/explore/joint-table?joint=0.5%2C+1%2F3%3B+20000%2C+0"


@pytest.mark.parametrize(
    "value",
    [
        "1 / 3",
        "sqrt(2)",
        "{2: (inf, None), 1: {'b', 'a'}}",
        "beta_update(1, 1, 2, 3)",
        "uniform_density(0, 3)",
        "random_network([('A', 'B')], {'A': [1, 2, 3]}).factor('B')",
        "random_network([('A', 'B')])",
    ],
)
def test_what_is_drawn_survives_json(value):
    drawn = problem(params=f"p: 0.5\nv: >\n  pick([{value}])")
    stored = json.loads(json.dumps(drawn.stored, sort_keys=True, allow_nan=False))
    assert repr(restore(drawn.exercise, stored).names["v"]) == repr(drawn.names["v"])
    assert "v" in json.loads(json.dumps(drawn.params, allow_nan=False))


class TestALaterVersion:
    def test_an_edited_range_leaves_the_numbers_that_the_student_saw(self):
        issued = problem()
        regraded = restore(exercise(params="p: pick([0.5])"), issued.stored)
        assert regraded.statement.plain == issued.statement.plain
        assert verdicts(regraded, a=issued.parts["a"].answer) == ["correct"]

    def test_a_wrong_formula_in_a_param_is_fixed_unless_it_was_shown(self):
        def version(formula):
            params = f"p: pick([0.2])\nshown: {formula}\nhidden: {formula}"
            part = "kind: number\nanswer: 10 * shown + hidden"
            return exercise(params=params, statement="{{ shown }}", part=part)

        regraded = restore(version("p * 3"), draw(version("p * 2"), 0).stored)
        assert (regraded.statement.plain, regraded.parts["a"].key) == ("0.4", Fraction("4.6"))

    def test_options_keep_their_order(self):
        issued = problem(3, part=CHOICE)
        regraded = restore(
            exercise(part=CHOICE.replace("answer: down", "answer: up")), issued.stored
        )
        assert regraded.parts["a"].kind.options == issued.parts["a"].kind.options
        assert verdicts(regraded, a="It rises") == ["correct"]

    def test_the_story_stays_and_gains_new_fields(self):
        shown = "{{ story.a }} {{ story.b }}"
        issued = problem(statement=shown, more="stories: [{a: cats, b: purr}]")
        stories = "stories: [{a: dogs, b: bark, c: u}, {a: cats, b: meow, c: v}]"
        told = restore(exercise(statement=shown, more=stories), issued.stored).params["story"]
        assert told == {"a": "cats", "b": "purr", "c": "v"}

    @pytest.mark.parametrize(
        ("source", "message"),
        [
            (spec(params="p: 0.5\nq: flip()", part=CHOICE), "was not drawn"),
            (spec(part=CHOICE.replace("up:", "high:")), "options differ"),
            (spec(part=CHOICE) + "  " + second(PART), "was not asked"),
            (spec(part=CHOICE, statement="It is {{ p / 7 }}."), "this shows"),
            (spec(part=CHOICE, more="stories: [{a: b}]"), "no story"),
        ],
    )
    def test_what_the_student_saw_cannot_change(self, source, message):
        with pytest.raises(SpecError, match=message):
            restore(parse_exercise(source, "sample"), problem(part=CHOICE).stored)
