"""What holds for every public function, and for the package as a whole."""

import doctest
import inspect
import math
import random
import subprocess
import sys
from fractions import Fraction as F
from itertools import combinations, pairwise
from pathlib import Path

import pytest

import reference as r
from tests.reference.networks import SATELLITE, shipped_text

MANUAL = Path(__file__).parents[2] / "docs" / "library.md"
FUNCTIONS = [name for name in r.__all__ if inspect.isfunction(getattr(r, name))]
NAMES = [f"n{i}" for i in range(60)]

NUMBERS = [
    0,
    1,
    2,
    -1,
    0.0,
    0.5,
    F(1, 3),
    1e100,
    -1e100,
    1e-100,
    1e308,
    5e-324,
    math.nan,
    math.inf,
    10**400,
    F(1, 10**400),
]
OTHERS = [
    None,
    "B",
    "HT",
    [],
    {},
    ["B", "S"],
    {"E": True},
    {0: 1},
    SATELLITE,
    r.satellite(),
    r.satellite().factor("E"),
]


def awkward(rng):
    x, y, z = rng.choices(NUMBERS, k=3)
    shapes = [
        [x, y],
        [0.5, 0.5],
        {x: 0.5, y: 0.5},
        [[x, y]],
        [(1, x, y)],
        [(x, y, [z, x, y])],
        [(0, 1, [1])],
    ]
    return rng.choice(rng.choice([NUMBERS, NUMBERS, shapes, OTHERS]))


def is_finite(value):
    if isinstance(value, dict):
        return is_finite(list(value.values()))
    if isinstance(value, list | tuple):
        return all(map(is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_awkward_arguments_give_a_finite_result_or_a_model_error(name):
    function, rng = getattr(r, name), random.Random(name)
    parameters = inspect.signature(function).parameters.values()
    for _ in range(400):
        needed = sum(p.default is p.empty for p in parameters)
        arguments = [awkward(rng) for _ in range(rng.randint(needed, len(parameters)))]
        try:
            result = function(*arguments)
        except r.ModelError:
            continue
        assert is_finite(result), arguments


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("paths", (list(combinations(NAMES, 2)), "n0", "n59")),
        ("paths", ([("x", "n0"), ("x", "y"), *combinations(NAMES, 2)], "x", "y")),
        ("causal_orderings", ([], NAMES)),
        ("minimal_separators", (list(pairwise(NAMES)), "n0", "n59")),
        ("minimal_parents", ([], [f"n{i}" for i in range(101)])),
        ("ranking", (list(pairwise(NAMES)),)),
        ("joint_parameters", (10**9,)),
        ("cpt_entries", (2, [10**100] * 100)),
        ("noisy_or_table", ([0.5] * 40,)),
        ("sum_distribution", ([0.5, 0.5], 10**9)),
        ("sum_distribution", ({10**k: 0.1 for k in range(10)}, 1000)),
        ("sum_distribution", ([F(1, 10**500), 1 - F(1, 10**500)], 100)),
        ("loaded_die", (0.5, 1, 10**9)),
        ("binomial", (1, 10**12, 0.5)),
        ("binomial", (1000, 2000, F(1, 10**100))),
        ("update_sequence", ([F(1, 2)] * 2, [[F(1, 10**100), 1]] * 1000)),
        ("update_history", ([F(1, 2)] * 2, [[F(1, 10), 1]] * 10_000)),
        ("chain_rule", ([F(1, 10**100)] * 1000,)),
        ("independent_joint", ([[0.5, 0.5]] * 40,)),
        ("factor_product", ([r.Factor({"X": [0]}, [10**100])] * 1000,)),
        ("area", ([(0, 1, [1] * 1000)],)),
        ("sample", (r.satellite(), 10**9, 0)),
        ("joint_table", (r.binary_network(dict.fromkeys(NAMES, 0.5)), NAMES)),
    ],
)
def test_work_that_would_explode_is_refused(name, arguments):
    with pytest.raises(r.TooLarge, match="the limit is"):
        getattr(r, name)(*arguments)


def test_exact_work_does_not_load_numpy():
    code = (
        "import sys, reference; reference.satellite().posterior('B'); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    (tmp_path / "asia.bif").write_text(shipped_text("asia"))
    monkeypatch.chdir(tmp_path)
    text = MANUAL.read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, MANUAL.name, str(MANUAL), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_manual_names_everything_public():
    text = MANUAL.read_text(encoding="utf-8")
    assert [name for name in r.__all__ if f"`{name}`" not in text and f"`{name}(" not in text] == []
