"""An autograder for probability, Bayes' theorem and Bayesian networks."""
