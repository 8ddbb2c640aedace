"""The Greek letters by name: θ, theta and \\theta are one symbol."""

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_SMALL = {name: chr(ord("α") + place) for place, name in enumerate(_NAMES.split())}
LETTERS = (
    _SMALL
    | {name.title(): letter.upper() for name, letter in _SMALL.items() if name != "varsigma"}
    | {f"var{name}": _SMALL[name] for name in ("epsilon", "theta", "rho", "phi")}
)
