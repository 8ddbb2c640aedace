"""From a history of marked answers to a score. Pure functions, for courses and for paper alike."""
