from fractions import Fraction as F

import pytest

import reference as r

TEST = F("0.01"), F("0.9"), F("0.05")
EVEN = [F(1, 2), F(1, 2)]
COINS = [F("0.5"), F("0.8")]


def test_the_medical_test():
    assert r.positive_rate(*TEST) == F("0.0585")
    assert r.total_probability([F("0.01"), F("0.99")], TEST[1:]) == F("0.0585")
    assert r.bayes(*TEST[:2], F("0.0585")) == r.after_tests(*TEST) == F(2, 13)
    assert r.after_tests(*TEST, "-") == F(2, 1883)
    assert r.after_tests(*TEST, "++") == r.after_tests(F(2, 13), *TEST[1:]) == F(36, 47)
    assert r.after_tests(*TEST[:2], r.complement(F("0.95"))) == F(2, 13)
    assert r.from_odds(r.odds(TEST[0]) * TEST[1] / TEST[2]) == F(2, 13)


@pytest.mark.parametrize(
    ("flips", "fair"),
    [("", F(1, 2)), ("H", F(5, 13)), ("HH", F(25, 89)), ("HHT", F(125, 253)), ("THH", F(125, 253))],
)
def test_fair_against_biased(flips, fair):
    assert r.update_sequence(EVEN, r.coin_likelihoods(COINS, flips)) == [fair, 1 - fair]


def test_each_posterior_is_the_next_prior():
    observations = r.coin_likelihoods(COINS, "HTHH")
    history = r.update_history(EVEN, observations)
    assert history[1:] == list(map(r.update, history, observations))


def test_hypotheses_are_matched_by_name():
    priors = {"a": F(1, 2), "b": F(1, 3), "c": F(1, 6)}
    likelihoods = {"c": 1, "b": F(1, 2), "a": 0}
    assert r.update(priors, likelihoods) == {"a": 0, "b": F(1, 2), "c": F(1, 2)}
    with pytest.raises(r.InvalidParameter, match="keys"):
        r.update(priors, {"a": 1, "b": 1, "d": 1})
    with pytest.raises(r.InvalidParameter, match="3 values, not 2"):
        r.update(priors, [1, 1])


def test_thousands_of_observations_do_not_underflow():
    flips = "H" * 3305 + "T" * 1695
    exact = r.update_sequence(EVEN, r.coin_likelihoods(COINS, flips))
    history = r.update_history([0.5, 0.5], r.coin_likelihoods([0.5, 0.8], flips))
    assert history[3305][0] == 0, "on the way, the fair coin falls below the least float"
    assert 0.1 < exact[0] < 0.9
    assert history[-1] == pytest.approx(exact, abs=1e-9)


def test_a_wrong_earlier_answer_is_carried_or_refused_but_never_above_one():
    assert r.bayes(*TEST[:2], F("0.06")) == F("0.15")
    with pytest.raises(r.InvalidProbability):
        r.bayes(*TEST[:2], F("0.001"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.bayes(0, 0.5, 0),
        lambda: r.conditional(0.0, 0.0),
        lambda: r.update([1, 0], [0, 1]),
        lambda: r.update_sequence([0.5, 0.5], [[1.0, 0.0], [0.0, 1.0]]),
        lambda: r.after_tests(0, 1, 0),
    ],
)
def test_impossible_evidence_is_an_error(call):
    with pytest.raises(r.ImpossibleEvidence):
        call()


def test_the_chain_rule():
    assert r.chain_rule([F(4, 52), F(3, 51), F(2, 50)]) == F(1, 5525)


def test_an_unknown_result_is_refused():
    with pytest.raises(r.InvalidParameter, match="'X' is not one of H T"):
        r.coin_likelihoods(COINS, "HX")
