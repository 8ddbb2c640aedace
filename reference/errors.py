"""What the mathematics refuses. Each message names the cause."""


class ModelError(ValueError):
    """The base of every error that this package raises."""


class InvalidParameter(ModelError):
    """An argument of the wrong type, range or shape."""


class InvalidProbability(ModelError):
    """A probability outside [0, 1], or a distribution whose total is not 1."""


class ImpossibleEvidence(ModelError):
    """Conditioning on something of probability 0."""


class NoRanking(ModelError):
    """Comparisons that no order of plausibility satisfies."""


class UnknownName(ModelError):
    """A variable, node or state that the model does not have."""


class CyclicGraph(ModelError):
    """Arrows that lead back to where they started."""


class OverlappingSets(ModelError):
    """One variable in two roles, such as query and evidence."""


class InvalidNetwork(ModelError):
    """Tables that do not fit the states and parents of their nodes."""


class InvalidBIF(InvalidNetwork):
    """A BIF file that does not describe a network."""


class TooLarge(ModelError):
    """Work past a stated limit."""
