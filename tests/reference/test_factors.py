import numpy as np
import pytest

import reference as r

A, B = np.arange(6).reshape(2, 3), np.arange(1, 13).reshape(4, 3)
XY = r.Factor({"X": ["a", "b"], "Y": range(3)}, A.tolist())
ZY = r.Factor({"Z": range(4), "Y": range(3)}, B.ravel().tolist())


def test_the_operations_agree_with_numpy():
    product, expected = r.factor_product([XY, ZY]), np.einsum("xy,zy->xyz", A, B)
    assert product.variables == ["X", "Y", "Z"]
    assert product.nested() == expected.tolist()
    assert r.factor_marginalize(product, "Y").nested() == expected.sum(1).tolist()
    assert r.factor_condition(product, {"X": "b", "W": 0}).nested() == expected[1].tolist()
    assert r.factor_value(product, {"Z": 3, "Y": 2, "X": "b"}) == expected[1, 2, 3]
    assert r.factor_values(r.factor_normalize(XY)) == pytest.approx((A / A.sum()).ravel())


def test_states_are_matched_by_name_not_position():
    backwards = r.Factor({"X": ["b", "a"]}, [10, 1])
    assert (XY * backwards).nested() == [[0, 1, 2], [30, 40, 50]]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: XY * r.Factor({"Y": range(2)}, [1, 1]), r.InvalidParameter),
        (lambda: XY.marginalize("W"), r.UnknownName),
        (lambda: XY.condition({"X": "c"}), r.UnknownName),
        (lambda: XY.value({"X": "a"}), r.UnknownName),
        (lambda: XY.condition({"X": "a", "Y": 0}).normalize(), r.ImpossibleEvidence),
        (lambda: r.Factor({"X": [0, 0]}, [1, 1]), r.InvalidParameter),
        (lambda: r.Factor({"X": [0, 1]}, [1, 1, 1]), r.InvalidParameter),
        (lambda: r.Factor({"X": [0, 1]}, [1, float("nan")]), r.InvalidParameter),
    ],
)
def test_misuse_is_refused(call, error):
    with pytest.raises(error):
        call()
