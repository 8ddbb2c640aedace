"""`make bench`, or `make bench ARGS="rush scale"` for some sections. Prints a Markdown table."""

import os
import platform
from compileall import compile_dir
from importlib import import_module

import click

SECTIONS = [
    "marking",
    "symbolic",
    "inference",
    "commands",
    "programs",
    "rush",
    "exams",
    "memory",
    "scale",
    "everything",
]
VERDICTS = {True: "met", False: "**missed**", None: ""}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
def main(sections: tuple[str, ...]) -> None:
    """Measure each piece of work beside its baseline."""
    for name in [name for name in os.environ if name.startswith("GRADER_")]:
        del os.environ[name]  # never touch a real installation
    for package in ("grader", "reference"):  # as installing does, and has done for the baselines
        compile_dir(package, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| work | ours | baseline | ratio | goal | |\n|---|---|---|---|---|---|")
    for section in sections or SECTIONS:
        for row in import_module(f"benchmarks.{section}").rows():
            cells = [row.work, row.ours, row.baseline, f"{row.ratio:.3g}", row.goal or ""]
            print("|", " | ".join([*cells, VERDICTS[row.met]]), "|", flush=True)


main()
