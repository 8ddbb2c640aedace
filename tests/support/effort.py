"""How often a test repeats its check: less often in `make test` than with `--thorough`."""

is_thorough = False  # set from the command line, before any test is collected


def repeats(thorough, quick=None):
    """How many seeds or examples to take. A quick run takes a third, unless it is told."""
    return thorough if is_thorough else quick or -(-thorough // 3)


def sample(things, every, start=0):
    """All of them, or in a quick run one in `every`."""
    return list(things) if is_thorough else list(things)[start % every :: every]
