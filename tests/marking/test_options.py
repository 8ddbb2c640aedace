"""The kinds whose answers are words and names."""

from fractions import Fraction

import pytest

from grader.marking import KINDS, BadPart, Labels, Tolerance, join_answer, split_answer

SATELLITE = [("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")]
WEATHER = ["Cloudy", "Wet grass", "X-ray", "X_1"]

BOOLEAN = KINDS["boolean"]()
CHOICE = KINDS["choice"](["A chain", "A fork.", "P(A | B)", "-1"])
LETTER_CHOICE = KINDS["choice"](["C", "A", "B"])
SET, WORD_SET = KINDS["set"]("ABCDN"), KINDS["set"](WEATHER)
ORDERING = KINDS["ordering"]("BSE")
GRAPH, WORD_GRAPH = KINDS["graph"]("BSEDCZ"), KINDS["graph"](WEATHER)
FACTORIZATION = KINDS["factorization"]("BSE")
PAIR = KINDS["distribution"](["rain", "no rain"])
TRIPLE = KINDS["distribution"]([0, 1, 2])
EVENTS = KINDS["distribution"](["X = 0", "X = 1"])

CASES = [
    (BOOLEAN, True, "correct", "YES ¦ Yes. ¦ yes! ¦ ｙｅｓ ¦ t ¦ 1 ¦ ✔️ ¦ Answer: yes ¦ (y)"),
    (BOOLEAN, "no", "correct", "No ¦ FALSE ¦ n ¦ 0"),
    (BOOLEAN, True, "unreadable", "yes or no ¦ not true ¦ y/n ¦ yes, no ¦ 0.5"),
    (CHOICE, "A fork.", "correct", "b ¦ B ¦ (b) ¦ b. ¦ Option B ¦ a fork ¦ b) A fork ¦ A  FORK."),
    (CHOICE, "P(A | B)", "correct", r"p(a|b) ¦ $P(A \mid B)$ ¦ c"),
    (CHOICE, "-1", "correct", "−1"),
    (CHOICE, "A fork.", "incorrect", "a ¦ A ¦ A chain"),
    (CHOICE, "A fork.", "unreadable", "e ¦ 1 ¦ 2 ¦ a, b ¦ ab ¦ a) A fork ¦ fork ¦ b or c ¦ P(B|A)"),
    (LETTER_CHOICE, "C", "correct", "a"),
    (LETTER_CHOICE, "C", "unreadable", "A ¦ C"),
    (
        SET,
        {"A", "B"},
        "correct",
        "A, B ¦ b,a ¦ {A,B} ¦ A B ¦ A and B ¦ A & B ¦ A; B. ¦ AB ¦ ['A', 'B'] ¦ Z = {B, A}"
        r" ¦ \{A, B\} ¦ Ａ、Ｂ ¦ А, В ¦ A, B, A ¦ C = {A, B} ¦ Pa(C) = A, B ¦ Answer: A, B",
    ),
    (SET, [], "correct", r"none ¦ None. ¦ {} ¦ { } ¦ ∅ ¦ Ø ¦ $\emptyset$ ¦ the empty set ¦ set()"),
    (SET, {"A", "B"}, "incorrect", "A ¦ A, B, C ¦ none"),
    (
        SET,
        {"A", "B"},
        "unreadable",
        "A or B ¦ {A}, {B} ¦ A, Q ¦ none, A ¦ - ¦ , ¦ bad ¦ not A ¦ {A",
    ),
    (SET, {"B"}, "unreadable", "A = B ¦ B' ¦ ¬B"),
    (
        WORD_SET,
        WEATHER[1:],
        "correct",
        "wet grass, x-ray, x1 ¦ WetGrass Xray X₁ ¦ x ray,WET_GRASS,X_{1}",
    ),
    (KINDS["set"](["A", "B", "AB"]), {"A", "B"}, "correct", "A B ¦ a, b"),
    (KINDS["set"](["A", "B", "AB"]), {"AB"}, "correct", "AB ¦ ab"),
    (KINDS["set"](["a", "A"]), {"a"}, "incorrect", "A"),
    (KINDS["set"](["Ab", "AB"]), {"Ab"}, "unreadable", "ab"),
    (KINDS["set"](["X", "X'"]), {"X'"}, "correct", "X' ¦ x′"),
    (KINDS["set"](["A → B", "P(A, B)"]), ["A → B", "P(A, B)"], "correct", "p(a,b), a->b"),
    (
        ORDERING,
        ["S", "B", "E"],
        "correct",
        "S, B, E ¦ s b e ¦ SBE ¦ S -> B -> E ¦ S > B > E ¦ S ≻ B ≻ E ¦ (S, B, E) ¦ ⟨S,B,E⟩"
        " ¦ 1. S 2. B 3. E ¦ S, then B, then E ¦ Order: S-B-E ¦ S\nB\nE ¦ 1: S, 2: B, 3: E",
    ),
    (ORDERING, "S, B, E", "incorrect", "E, B, S"),
    (
        ORDERING,
        "S, B, E",
        "unreadable",
        "S, B ¦ S, B, E, S ¦ S < B < E ¦ 2. S 1. B 3. E ¦ {S, B}, E",
    ),
    (
        GRAPH,
        SATELLITE,
        "correct",
        "B->E, S->E, E->D, E->C ¦ e→c; e⟶d; s ⇒ e; b ➔ e ¦ B --> E <-- S, D <- E => C"
        " ¦ {B, S} -> E -> {D, C} ¦ B>E S>E E>D E>C ¦ (B,E), (S,E), (E,D), (E,C)"
        " ¦ [('B','E'), ('S','E'), ('E','D'), ('E','C')] ¦ B—>E–>D\nS\uf0e0E➡️C"
        r" ¦ B \to E \leftarrow S, E \rightarrow D and E to C ¦ B->E->D; S->E->C; Z"
        " ¦ G = {B->E->D, S->E->C} ¦ (B->E), (S->E), (E->D), (E->C) ¦ B->E->D, S->E->C, B->E",
    ),
    (GRAPH, {"E": ["B"]}, "correct", "B -> E ¦ (B, E) ¦ E ← B"),
    (GRAPH, [], "correct", "none ¦ no arrows ¦ {}"),
    (GRAPH, [("B", "E")], "incorrect", "E -> B ¦ B -> E, S -> E ¦ none ¦ B -> B"),
    (
        GRAPH,
        SATELLITE,
        "unreadable",
        "B, S -> E ¦ E -> D, C ¦ B - E ¦ B <-> E ¦ B ↔ E ¦ B ↛ E ¦ B -> ¦ B -> Q ¦ B, E ¦ {B, E}"
        " ¦ B -> (E ¦ B -> -> E",
    ),
    (WORD_GRAPH, [("X-ray", "Wet grass")], "correct", "x-ray->wet grass ¦ WETGRASS <- XRay"),
    (
        FACTORIZATION,
        SATELLITE[:2],
        "correct",
        "P(B) P(S) P(E|B,S) ¦ p(e | s, b)p(s)p(b) ¦ P(B)*P(S)×P(E∣B,S) ¦ P(B) x P(S)xP(E|BS)"
        r" ¦ P(B,S,E) = P(B)·P(S)·P(E given B and S) ¦ $\Pr(B)\,P(S)\cdot P(E \mid B \cap S)$"
        " ¦ P[B] P[S|∅] P[E|{B,S}].",
    ),
    (
        FACTORIZATION,
        {"E": ["B", "S"]},
        "incorrect",
        "P(B) P(E|B,S) ¦ P(B) P(S|B) P(E|B,S) ¦ P(B) P(B) P(S) P(E|B,S) ¦ P(B|E) P(S|E) P(E)",
    ),
    (
        FACTORIZATION,
        "P(B) P(S) P(E|B,S)",
        "unreadable",
        "P(B) + P(S) ¦ P(B,S) P(E|B,S) ¦ P(B ¦ B S E ¦ P(Q) ¦ P() ¦ P(B)/P(S) ¦ P(E|B|S) ¦ *",
    ),
    (KINDS["factorization"]("PX"), [("P", []), ("X", ["P"])], "correct", "P(P) x P(X|P)"),
    (
        PAIR,
        [0.2, 0.8],
        "correct",
        "0.2; 0.8 ¦ 0.2, 0.8 ¦ .2,.8 ¦ 0,2; 0,8 ¦ 0,2, 0,8 ¦ 0,2 0,8 ¦ 20 % 80 % ¦ [1/5, 4/5]"
        " ¦ 0.2\n0.8 ¦ 0.2\t0.8 ¦ 0.2 and 0.8. ¦ 0.2; 1 - 0.2; ¦ P(W) = (0.2, 0.8) ¦ <0.2, 0.8>"
        " ¦ no rain: 0.8, rain: 0.2 ¦ P(No rain) = 80%; P(Rain) = 1/5 = 20% ¦ no rain .8 rain .2"
        " ¦ {'no rain': 0.8, 'rain': 0.2} ¦ P(W=no rain|c)=.8, P(W=rain|c)=.2 ¦ rain = 0.2; 0.8"
        " ¦ P(W) = 0.2; 0.8 ¦ 1 in 5; 4 in 5 ¦ ≈0.2; ≈0.8 ¦ ٠٫٢؛ ٠٫٨ ¦ no rain → 0,8; rain → 0,2",
    ),
    (PAIR, {"no rain": 0.8, "rain": 0.2}, "incorrect", "0.8; 0.2 ¦ no rain: 0.2; rain: 0.8"),
    (
        PAIR,
        [0.2, 0.8],
        "unreadable",
        "0.2 ¦ 0.2;  ¦ ; 0.8 ¦ 0.2; 0.3; 0.5 ¦ 20; 80 ¦ 0,2,0,8 ¦ rain: 0.2; rain: 0.8"
        " ¦ no rain: 0.2; 0.8 ¦ sun: 0.2; rain: 0.8 ¦ P(¬rain) = 0.2; 0.8 ¦ dry: 0.2; 0.8",
    ),
    (
        TRIPLE,
        [0.5, 0, 0.5],
        "correct",
        "½ 0 ½ ¦ 1: 0, 2: .5, 0: .5 ¦ P(X=2)=.5; P(X=0)=.5; P(X=1)=0",
    ),
    (TRIPLE, [Fraction(1, 3)] * 3, "correct", "0.33; 0.33; 0.33 ¦ 0.333..., 1/3, 33%"),
    (EVENTS, [0.2, 0.8], "correct", "X=1: 0.8; X=0: 0.2 ¦ P(x = 1) = .8, P(x = 0) = .2"),
]


@pytest.mark.parametrize(
    ("kind", "key", "typed", "verdict"),
    [
        (kind, key, typed, verdict)
        for kind, key, verdict, row in CASES
        for typed in row.split(" ¦ ")
    ],
    ids=lambda value: value if isinstance(value, str) else getattr(value, "name", ""),
)
def test_verdict(kind, key, typed, verdict):
    mark = kind.mark(typed, key)
    assert mark.verdict == verdict, mark
    if verdict == "unreadable":
        assert mark.feedback.endswith(f" {kind.advice}")


def test_a_distribution_earns_credit_for_each_cell_and_is_told_its_sum():
    mark = TRIPLE.mark("0.2; 0.3; 0.6", [0.2, 0.3, 0.5])
    assert (mark.verdict, mark.score) == ("incorrect", Fraction(2, 3))
    assert mark.feedback == "2 of the 3 cells are right. The cells sum to 1.1, not 1."
    assert mark.read_as == "0: 0.2; 1: 0.3; 2: 0.6"


def test_a_mistaken_distribution_need_not_sum_to_one():
    assert PAIR.mark("0.1; 0.4", [0.2, 0.8], {"slice": [0.1, 0.4]}).mistake == "slice"


def test_feedback_on_what_no_network_can_be():
    assert "cycle" in GRAPH.mark("B -> E -> S -> B", SATELLITE).feedback
    assert "one factor" in FACTORIZATION.mark("P(E|B,S)", SATELLITE[:2]).feedback


def test_a_factorization_is_written_with_parents_first():
    assert FACTORIZATION.write(FACTORIZATION.key(SATELLITE[:2])) == "P(B) P(S) P(E | B, S)"


@pytest.mark.parametrize("name", ["ordering", "graph", "factorization"])
def test_the_order_in_which_a_spec_lists_names_is_not_shown(name):
    one, other = KINDS[name](["X10", "X2", "b"]), KINDS[name](["b", "X2", "X10"])
    assert one.options == other.options == ["b", "X2", "X10"]
    assert (one.rule, one.advice) == (other.rule, other.advice)


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        (BOOLEAN, 1),
        (BOOLEAN, "maybe"),
        (CHOICE, "b"),
        (SET, ["Q"]),
        (SET, "Q"),
        (SET, 3),
        (ORDERING, ["B", "S"]),
        (ORDERING, {"B", "S", "E"}),
        (GRAPH, [("B", "E", "S")]),
        (GRAPH, ["BE"]),
        (FACTORIZATION, [("B", "Q")]),
        (PAIR, [0.2, 0.9]),
        (PAIR, [1]),
        (PAIR, {"rain": 1}),
        (PAIR, [-0.2, 1.2]),
    ],
)
def test_keys_that_do_not_suit_the_kind(kind, key):
    with pytest.raises(BadPart):
        kind.key(key)


@pytest.mark.parametrize(
    ("name", "options", "tolerance"),
    [
        ("choice", [], None),
        ("choice", ["only"], None),
        ("choice", ["same", "same"], None),
        ("set", ["None", "A"], None),
        ("set", ["A, B"], None),
        ("number", ["A"], None),
        ("count", [], Tolerance()),
    ],
)
def test_settings_that_do_not_suit_the_kind(name, options, tolerance):
    with pytest.raises(BadPart):
        KINDS[name](options, tolerance)


@pytest.mark.parametrize(
    ("name", "values", "text"),
    [
        ("distribution", ["0,2", "", "(1"], "0,2; ; (1"),
        ("set", ["Wet grass", "P(A, B)"], "Wet grass, P(A, B)"),
        ("set", ["none"], "none"),
        ("set", [], ""),
        ("graph", [" A -> B; B -> C"], " A -> B; B -> C"),
    ],
)
def test_a_form_is_filled_in_again_as_it_was_sent(name, values, text):
    assert join_answer(name, values) == text
    assert split_answer(name, text) == values


def test_empty_cells_are_no_answer():
    assert join_answer("distribution", ["", " "]) == ""


@pytest.mark.parametrize("typed", ["all except: A", "not: A", "Z != A", "everything but: A"])
def test_a_label_that_excludes_a_name_is_not_dropped(typed):
    kind = KINDS["set"]("ABC")
    assert kind.mark(typed, ["A"]).verdict == "unreadable"
    assert kind.read("Not separated: A") == {"A"}


@pytest.mark.parametrize("typed", ["2, 3", "rows 2 and 3", "row 2, 3", "{3 2}", "Rows: 2, 3"])
def test_numbered_names_can_be_given_by_their_numbers(typed):
    assert KINDS["set"](["row 1", "row 2", "row 3"]).read(typed) == {"row 2", "row 3"}


def test_a_number_that_two_names_share_is_neither():
    assert KINDS["set"](["row 1", "column 1"]).mark("1", ["row 1"]).verdict == "unreadable"


@pytest.mark.parametrize("typed", ["0; 0; 0", "1/3; 1; 0", "1/3; 0; 0"])
def test_cells_that_are_nowhere_near_a_distribution_earn_nothing(typed):
    assert KINDS["distribution"]("abc").mark(typed, [Fraction(1, 3), Fraction(2, 3), 0]).score == 0


@pytest.mark.parametrize(
    ("name", "values"),
    [("set", ["A", "none"]), ("selection", ["a", "none"]), ("distribution", ["0.2", "", "x"])],
)
def test_advice_on_a_forms_answer_does_not_speak_of_separators(name, values):
    kind = KINDS[name]("ABC")
    feedback = kind.read_or_mark(join_answer(name, values)).feedback
    assert feedback
    assert not any(word in feedback for word in ("Type", "comma", "semicolon"))


@pytest.mark.parametrize("outcomes", [["true", "false"], ["Yes", "No"]])
def test_true_is_yes_and_false_is_no(outcomes):
    distribution, choice = KINDS["distribution"](outcomes), KINDS["choice"]([*outcomes, "unsure"])
    for yes, no in (("true", "false"), ("YES", "no")):
        assert distribution.mark(f"{no}: 0.8, P(B = {yes}) = 0.2", [0.2, 0.8]).score == 1
        assert [choice.read(yes), choice.read(no)] == outcomes
    for yes, no in ((True, False), ("yes", "FALSE")):
        labels = Labels(dict(zip(outcomes, outcomes, strict=True)))
        assert [labels.of(yes), *labels.for_ids([no])] == outcomes


def test_graphs_and_products_are_typeset_for_a_student_who_is_typing():
    graph, product = (KINDS[name](["X1", "Wet grass"]) for name in ("graph", "factorization"))
    assert graph.preview_tex(*graph.reading("x1 -> wet grass")) == r"X_{1} \to \text{Wet grass}"
    typeset = product.preview_tex(*product.reading("P(wet grass | x1) P(x1)"))
    assert typeset == r"P(X_{1})\,P(\text{Wet grass} \mid X_{1})"
