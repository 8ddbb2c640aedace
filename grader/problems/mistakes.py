"""The mistakes that recur across exercises. Each has one id, one title and a default explanation.

Any other mistake is titled by its id, so that should read as words: `overlap_counted_twice`.
"""

from typing import NamedTuple


class Named(NamedTuple):
    title: str
    say: str


KNOWN = {
    # Bayes' theorem
    "inverse": Named(
        "Condition the wrong way round",
        r"This looks as if the condition was turned round. $P(A \mid B)$ is not $P(B \mid A)$.",
    ),
    "forgot_to_normalise": Named(
        "Joint probability for a conditional one",
        "This looks like a joint probability. Divide it by the probability of what is given.",
    ),
    "conditional_for_joint": Named(
        "Conditional probability for a joint one",
        "This looks like a conditional probability. What it takes as given has to happen too.",
    ),
    "evidence_ignored": Named(
        "Evidence ignored",
        "This looks like the probability before the evidence. The evidence should change it.",
    ),
    "evidence_left_out": Named(
        "Part of the evidence left out", "This looks as if only some of the evidence was used."
    ),
    "evidence": Named(
        "Probability of the evidence given instead",
        "This looks like the probability of the evidence, which is only the denominator.",
    ),
    "base_rate_ignored": Named(
        "Base rate ignored",
        "This looks as if the hypotheses were taken to be equally likely at the start.",
    ),
    "complement": Named(
        "Probability of the opposite event", "This looks like the probability of the opposite."
    ),
    "odds": Named(
        "Odds for a probability", "This looks like the odds. Divide by the sum of the two cases."
    ),
    "difference": Named(
        "False-alarm rate subtracted from the sensitivity",
        "This looks like the sensitivity minus the false-alarm rate. They are shares of different"
        " groups, so weight each by the size of its group.",
    ),
    "one_minus_false_alarm": Named(
        "Specificity given as the posterior",
        "This looks like 1 minus the false-alarm rate. The question conditions on the result.",
    ),
    "specificity": Named(
        "Specificity used as the false-alarm rate",
        "This looks as if the specificity was used where the false-alarm rate belongs.",
    ),
    "sensitivity": Named(
        "Sensitivity given as the share of positives",
        "This looks like the sensitivity, which covers only those who have the condition.",
    ),
    "true_positives_only": Named(
        "False alarms left out",
        "This looks like the true positives alone. False alarms are positive results too.",
    ),
    "unweighted_false_alarms": Named(
        "False-alarm rate applied to everyone",
        "This looks as if the false-alarm rate was applied to everyone. It applies only to those"
        " without the condition.",
    ),
    "one_case_only": Named(
        "Only one case counted", "This looks like one of the ways it can happen. Add them all."
    ),
    "likelihoods_added": Named(
        "Likelihoods added without their weights",
        "This looks like the sum of the likelihoods. Weight each by the probability of its case.",
    ),
    "weights_ignored": Named(
        "Plain average for a weighted one",
        "This looks like a plain average, but the cases are not equally likely.",
    ),
    "weights_swapped": Named(
        "Weights swapped", "This looks as if each case was given the other's weight."
    ),
    # Tables
    "other_axis": Named(
        "Rows and columns swapped", "This looks as if the rows and the columns were swapped."
    ),
    "slice": Named(
        "One row or column taken as the marginal",
        "This looks like a single row or column of the table. A marginal adds them all up.",
    ),
    "conditional": Named(
        "Conditional distribution for a marginal",
        "This looks as if the other variable was given. A marginal takes in all of its values.",
    ),
    "independence_assumed": Named(
        "Independence assumed", "This looks as if the events were taken to be independent."
    ),
    # d-separation
    "observed_collider_blocks": Named(
        "Observed collider taken to block",
        "This looks as if an observed collider was taken to block a path. Observing it opens it.",
    ),
    "descendant_overlooked": Named(
        "Collider's descendant overlooked",
        "This looks as if a collider's descendants were overlooked. Observing one of them opens"
        " the collider too.",
    ),
    "collider_open": Named(
        "Unobserved collider taken to be open",
        "This looks as if an unobserved collider was taken to be open. It blocks the path unless"
        " it or a descendant is observed.",
    ),
    "one_path": Named(
        "Only one path checked",
        "This looks as if only one path was checked. Every path has to be blocked.",
    ),
    # Counting parameters
    "sizes_added": Named(
        "Numbers of states added",
        "This looks as if the numbers of states were added. Combinations multiply.",
    ),
    "binary_parents": Named(
        "Every parent taken to have two states", "This looks as if every parent had two states."
    ),
    "rows_only": Named(
        "Only the rows counted", "This looks like the number of rows. Each row has several cells."
    ),
    "every_cell": Named(
        "Every cell counted as free",
        "This looks like every cell. Summing to 1 determines some of them.",
    ),
    "free_only": Named(
        "Only the free parameters counted",
        "This looks like the number of free parameters. Here every cell counts.",
    ),
    "one_subtracted": Named(
        "Whole table taken to sum to 1",
        "This looks as if a whole table summed to 1. Each of its distributions does, on its own.",
    ),
    "one_subtracted_from_each": Named(
        "One subtracted from each variable",
        "This looks as if 1 was subtracted for each variable. Only the whole table sums to 1.",
    ),
    "priors_left_out": Named(
        "Priors left out", "This looks as if the variables without parents were left out."
    ),
    "full_table": Named(
        "Full table counted",
        "This looks like the count for one full table. The model needs fewer numbers.",
    ),
}

# Other ids that specs and stored marks have for the same mistakes.
SYNONYMS = {
    "joint": "forgot_to_normalise",
    "not_renormalized": "forgot_to_normalise",
    "prior": "evidence_ignored",
    "not_complemented": "complement",
    "odds_for_probability": "odds",
    "one_term_only": "one_case_only",
    "rates_added": "likelihoods_added",
    "likelihoods_averaged": "weights_ignored",
    "rates_averaged": "weights_ignored",
    "rows_averaged": "weights_ignored",
    "specificity_for_false_alarm_rate": "specificity",
    "every_entry": "every_cell",
    "free_parameters": "free_only",
    "one_subtracted_overall": "one_subtracted",
}


def mistake_id(id: str) -> str:
    """The one id under which this mistake is counted."""
    return SYNONYMS.get(id, id)


def mistake_title(id: str) -> str:
    """
    >>> mistake_title("other_axis"), mistake_title("used_P(B)_twice")
    ('Rows and columns swapped', 'Used P(B) twice')
    """
    known, words = KNOWN.get(mistake_id(id)), id.replace("_", " ")
    return known.title if known else words[:1].upper() + words[1:]


def default_say(id: str) -> str:
    known = KNOWN.get(mistake_id(id))
    return known.say if known else f"This looks like a common mistake: {id}.".replace("_", " ")
