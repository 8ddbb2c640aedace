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
        "This looks like 1 minus the false-alarm rate, which says how the test does without the"
        " condition. Here it is the result that is given, so use Bayes' theorem.",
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
        "This looks as if the other variable was given. For a marginal, add the cells for all of"
        " its values, and do not divide.",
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
        "This looks as if the numbers of states were added. Each state of one can go with each"
        " state of the others, so multiply.",
    ),
    "binary_parents": Named(
        "Every parent taken to have two states", "This looks as if every parent had two states."
    ),
    "rows_only": Named(
        "Only the rows counted",
        "This looks as if the columns were overlooked. Each row has several cells.",
    ),
    "every_cell": Named(
        "Every cell counted as free",
        "This looks like every cell. A distribution sums to 1, so its last entry follows from the"
        " others.",
    ),
    "free_only": Named(
        "Only the free parameters counted",
        "This looks as if some cells were left out. Here every cell counts, free or not.",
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
        "Tables without parents left out",
        "This looks as if the variables without parents were left out.",
    ),
    "full_table": Named(
        "Full table counted",
        "This looks like the count for one full table. The model needs fewer numbers.",
    ),
}

# Other ids that specs and stored marks have for the same mistakes.
SYNONYMS = {
    "added": "added_for_multiplied",
    "values_added": "added_for_multiplied",
    "all_must_act": "all_causes_taken_as_needed",
    "any_order": "all_orders_counted",
    "same_share_same_posterior": "amount_of_data_ignored",
    "all_ancestors": "ancestors_kept",
    "from_the_mean": "area_measured_from_the_mean",
    "outside": "area_outside_the_interval",
    "at_least_one": "at_least_one_for_exactly_one",
    "averaged": "averaged_for_summed",
    "binomial_coefficient": "binomial_coefficient_for_the_constant",
    "both": "both_for_either",
    "both_tails": "both_tails_counted",
    "no_cause_left_out": "case_left_out",
    "not_complemented": "complement",
    "other_state": "complement",
    "positive_rate": "complement",
    "forgot_a_complement": "complement_forgotten",
    "negated_the_condition": "complement_of_the_condition",
    "table_entry": "conditional",
    "connected_chosen": "connected_variables_chosen",
    "area_not_inverted": "constant_not_inverted",
    "total_not_inverted": "constant_not_inverted",
    "capped_at_one": "density_capped_at_1",
    "peak_of_one": "density_capped_at_1",
    "past_the_end": "density_continued_past_its_end",
    "descendants": "descendants_chosen",
    "fair_die": "die_taken_to_be_fair",
    "dropped_chosen": "dropped_variables_chosen",
    "each_row": "each_row_taken_to_sum_to_1",
    "every_entry": "every_cell",
    "every_face": "every_cell",
    "data_ignored": "evidence_ignored",
    "prior": "evidence_ignored",
    "last_flip_only": "evidence_left_out",
    "exactly_one": "exactly_one_for_at_least_one",
    "causes_still_independent": "explaining_away_overlooked",
    "one_minus_the_other": "factor_taken_to_sum_to_1",
    "false_alarm_rate": "false_alarm_rate_for_specificity",
    "first_flip_forgotten": "first_prior_reused",
    "joint": "forgot_to_normalise",
    "not_renormalized": "forgot_to_normalise",
    "free_parameters": "free_only",
    "rival_taken_as_false": "hidden_variable_fixed",
    "complements_multiplied": "independence_assumed",
    "symptoms_taken_as_independent": "independence_assumed",
    "activation": "inhibition_taken_as_activation",
    "less_plausible": "less_plausible_ones_chosen",
    "rates_added": "likelihoods_added",
    "weights_left_out": "likelihoods_added",
    "base_ten": "logarithm_to_base_ten",
    "nothing_subtracted": "lower_end_ignored",
    "misses": "misses_for_false_alarms",
    "sum_of_gaussians": "mixture_taken_as_a_sum",
    "single_gaussian": "mixture_taken_as_one_gaussian",
    "multiplied": "multiplied_for_added",
    "rounded_up": "next_value_counted",
    "not_both": "not_both_for_neither",
    "forgot_to_sum_out": "not_summed_out",
    "odds_for_probability": "odds",
    "one_side_only": "one_case_only",
    "one_term_only": "one_case_only",
    "one_pair_is_enough": "one_pair_taken_as_enough",
    "one_loaded_face": "one_parameter_assumed",
    "one_subtracted_overall": "one_subtracted",
    "mean_of_one": "one_value_for_the_total",
    "effects_first": "order_reversed",
    "least_first": "order_reversed",
    "least_plausible_first": "order_reversed",
    "own_factor_forgotten": "own_table_left_out",
    "target": "posterior_for_specificity",
    "prior_ignored": "prior_left_out",
    "point_probability": "probability_for_density",
    "share_of_everything": "rate_applied_to_everything",
    "odds_against": "ratio_inverted",
    "not_shared": "remainder_not_shared",
    "divisor_not_squared": "scale_not_squared",
    "not_minimal": "separator_not_minimal",
    "sign_dropped": "sign_lost",
    "only_totals_checked": "sign_not_checked",
    "rows_added": "sizes_added",
    "slice_for_marginal": "slice",
    "interpolated": "slope_drawn_between_jumps",
    "specificity_for_false_alarm_rate": "specificity",
    "within_only": "spread_between_components_left_out",
    "standard_deviation": "standard_deviation_for_variance",
    "wrong_way_round": "subtracted_the_wrong_way_round",
    "true_parents": "true_graph_copied",
    "one_per_variable": "variables_taken_as_binary",
    "divided_by_the_variance": "variance_for_standard_deviation",
    "variance_for_sigma": "variance_for_standard_deviation",
    "likelihoods_averaged": "weights_ignored",
    "rates_averaged": "weights_ignored",
    "rows_averaged": "weights_ignored",
    "whole_list": "whole_list_chosen",
    "ratio_of_sizes": "width_taken_to_shrink_with_the_data",
    "wrong_branch": "wrong_condition_used",
    "one_subtracted_below": "wrong_denominator_for_the_mode",
    "next_step": "wrong_jump_read",
    "other_evidence": "wrong_state_of_the_evidence",
    "wrong_table": "wrong_table_enlarged",
    "wrong_side": "wrong_tail",
    "wrong_variable": "wrong_variable_summed",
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
