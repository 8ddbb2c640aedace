"""Formulas and derivations on the problem page, in a regrade and in insight."""

from tests.support.commands import grader

SPEC = """\
title: In symbols
params:
  share: pick([1 / 3])
statement: A chain runs from A through B to C.
parts:
  ratio:
    ask: Divide $p$ by {{ share }}.
    kind: formula
    symbols: {p: probability}
    answer: p / {{ share }}
  rewrite:
    ask: Write $P(C \\mid A)$.
    kind: derivation
    names: [A, B, C]
    graph: >
      [("A", "B"), ("B", "C")]
    of: P(C | A)
    using: tables
    answer: sum_B P(B | A) P(C | B)
    mistakes:
      unweighted:
        answer: sum_B P(C | B)
        say: Weight each case.
"""
WORKING = "P(C|A) = sum_B P(C,B|A)\r\n= sum_B P(C|B) P(B)\r\n= sum_B P(C|B)"


def test_the_page_typesets_the_reading_and_keeps_the_lines(school, browse):
    school.enrol()
    student, path = browse("student1"), school.path(school.assign(SPEC))
    page = student.press(path, "Submit", {"ratio": "6p/2", "rewrite": WORKING})
    ratio, rewrite = page.all(".mark")
    assert "Correct" in ratio and page.tree.css("#part-ratio .mark mfrac")
    assert "Weight each case" in rewrite and "on line 2" in rewrite and "B ⊥ A" in rewrite
    assert "∑" in page.tree.css_first("#part-rewrite .mark").text()
    assert page.tree.css_first("textarea").text().splitlines() == WORKING.splitlines()
    page = student.press(page, "Submit", {"rewrite": "Σ_b p(c|b)·p(b|a)"})
    assert page.all(".score") == ["10 / 10"]


def test_what_a_student_types_stays_text(school, browse):
    school.enrol()
    typed = "</textarea><b>P(<b>)</b>"
    answers = {"ratio": typed, "rewrite": typed}
    page = browse("student1").press(school.path(school.assign(SPEC)), "Submit", answers)
    assert not page.tree.css("main b") and page.tree.css_first("textarea").text() == typed


def test_insight_counts_a_mistake_in_all_its_forms(school, browse):
    item = school.assign(SPEC)
    for login, typed in {"one": WORKING, "other": "P(C|B) + P(C|~B)"}.items():
        school.submit(school.enrol(login), item, rewrite=typed)
    page = browse("sample-instructor").get(f"/c/sample/staff/insight/{item.id}")
    assert "Unweighted. Weight each case. 100% (2)" in page.text


def test_a_regrade_marks_a_formula_by_the_mended_key(school, data):
    item, student = school.assign(SPEC.replace("p / {{", "p * {{")), school.enrol()
    school.submit(student, item, ratio="3p")
    school.publish(SPEC)
    grader("regrade", "two-draws", "--course", "sample", "--data", data, "--apply")
    assert school.points(student, item) == 5


def test_the_solution_typesets_the_model_answers(browse):
    page = browse().get("/practice/deriving-bayes?seed=1&show-solution=yes")
    assert len(page.tree.css(".keys li > math mfrac, .keys li > span mfrac")) == 2
    assert not page.tree.css(".keys .typed")
