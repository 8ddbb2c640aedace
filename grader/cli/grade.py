"""`grader grade`: marks for a table of answers, or for a folder or zip of programs."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from grader.cli.browse import SEEDS
from grader.cli.options import exercises_option, json_option, print_json, progress
from grader.errors import InputError
from grader.marking import Verdict
from grader.paper.answers import ANSWER_LIMITS, Answer, Answers, AnswerTable, Script, Unmarked
from grader.paper.downloads import Download, is_download
from grader.paper.files import refuse_existing, write_file
from grader.paper.grading import Result, mark_script
from grader.paper.issued import FILE_NAME, Issued
from grader.paper.reports import Report
from grader.parallel import cores, mapping
from grader.problems import Exercise, Library
from grader.quoting import harmless, shorten
from grader.sandbox.python.errors import Interrupted
from grader.sandbox.python.running import why_unconfined
from grader.scoring.marks import StoredMark
from grader.spreadsheets import csv_lines, xlsx_bytes

WIDEST_COLUMN = 30
SECONDS_A_PROBLEM, SECONDS_A_PROGRAM = 0.001, 0.05  # roughly
SECONDS_UNWATCHED = 0.2  # a longer job has a progress bar


@click.command()
@click.argument("file", type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option(
    "--exercise",
    "names",
    multiple=True,
    help="For programs: the exercise that they answer. It may be given several times.",
)
@click.option("--seed", type=SEEDS, help="For programs: the problem that was set.  [default: 1]")
@click.option(
    "--totals",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each student's total to this CSV or xlsx file.",
)
@click.option(
    "--feedback",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a text file for each student to this folder.",
)
@click.option("--solutions", is_flag=True, help="Put keys and worked solutions in the feedback.")
@click.option("--force", is_flag=True, help="Write over earlier totals and feedback.")
@exercises_option
@json_option
def grade(
    file: Path,
    names: tuple[str, ...],
    seed: int | None,
    totals: Path | None,
    feedback: Path | None,
    solutions: bool,
    force: bool,
    folders: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Mark a CSV or xlsx table of answers, or a folder or zip of programs.

    FILE (- for standard input) has the columns student, exercise, seed, part and answer, or a
    column for each part in place of the last two. A faulty row is reported, the others are still
    marked, and the exit status is 2.

    Or FILE is a folder or zip of .py and .ipynb files, as a learning platform downloads them.
    """
    if solutions and not feedback:
        raise click.UsageError("--solutions needs --feedback DIR.")
    if totals and totals.exists() and file.exists() and totals.samefile(file):
        raise InputError(f"{totals} is the table of answers. Write the totals to another file.")
    if not force:
        refuse_existing(filter(None, (totals, feedback)))
    library, issued = Library(folders), _issued_beside(file)
    table = _read(file, names, seed, lambda name: issued.exercise(name, library))
    results, unmarked = _mark(table, issued)
    if totals:
        _write_totals(totals, Report(table, results, unmarked))
    if feedback:
        for name, content in Report(table, results, unmarked).feedback(issued, solutions):
            write_file(feedback / name, content)
    marked = [(s, answer, r.marks[answer.order]) for s, r in results for answer in s.answers]
    marked.sort(key=lambda each: each[1].order)
    if as_json:
        print_json([_record(*each) for each in marked])
    else:
        click.echo("\n".join(_readable(marked)))
    for note in [*table.notes, *(f"{fault.place}: {fault.reason}" for fault in unmarked)]:
        click.echo(harmless(note), err=True)
    if unmarked:
        sys.exit(2)


def _read(
    file: Path, names: Sequence[str], seed: int | None, find: Callable[[str], Exercise]
) -> Answers:
    if not is_download(file):
        if names or seed is not None:
            raise click.UsageError("--exercise and --seed are for programs. A table has columns.")
        with click.open_file(file, "rb") as opened:
            return AnswerTable(ANSWER_LIMITS.read(opened), find)
    if not names:
        raise click.UsageError("Say which exercise these programs answer, with --exercise ID.")
    if reason := why_unconfined():
        raise InputError(reason)
    return Download(file, list(dict.fromkeys(map(find, names))), 1 if seed is None else seed)


def _issued_beside(table: Path) -> Issued:
    saved = table.parent / FILE_NAME
    is_beside = table.is_file() and saved.is_file() and not is_download(table)
    return Issued.load(saved.read_bytes()) if is_beside else Issued({})


def _mark(table: Answers, issued: Issued) -> tuple[list[tuple[Script, Result]], list[Unmarked]]:
    results, unmarked, scripts = [], list(table.unmarked), table.scripts
    runs_code = any(script.exercise.runs_code for script in scripts)
    each = SECONDS_A_PROGRAM if runs_code else SECONDS_A_PROBLEM
    with (
        mapping(partial(_outcome, issued), scripts, cores(), each) as outcomes,
        progress(scripts, "Marking", least=round(SECONDS_UNWATCHED / each)) as bar,
    ):
        for script, outcome in zip(bar, outcomes, strict=True):
            if isinstance(outcome, Result):
                results.append((script, outcome))
            else:
                unmarked += script.unmarked(outcome)
    return results, sorted(unmarked, key=lambda fault: fault.order)


def _outcome(issued: Issued, script: Script) -> Result | str:
    try:
        return mark_script(script, issued.problem(script.student, script.exercise, script.seed))
    except (InputError, Interrupted) as error:
        return str(error)


def _write_totals(path: Path, report: Report) -> None:
    if path.suffix.lower() == ".xlsx":
        write_file(path, xlsx_bytes(report.totals(), "Totals"))
    else:
        write_file(path, b"".join(csv_lines(report.totals())))


def _record(script: Script, answer: Answer, mark: StoredMark) -> dict[str, object]:
    return {
        "student": script.student,
        "exercise": script.exercise.id,
        "seed": script.seed,
        "part": answer.part,
        "answer": answer.typed,
        "verdict": mark["verdict"],
        "score": None if mark["verdict"] == Verdict.PENDING else mark["score"],
        "mistake": mark["mistake"],
        "feedback": mark["feedback"],
    }


def _readable(marked: list[tuple[Script, Answer, StoredMark]]) -> Iterator[str]:
    rows = [["student", "exercise", "part", "answer", "verdict", "score", "feedback"]]
    for script, answer, mark in marked:
        typed = answer.typed
        texts = [script.student, script.exercise.id, answer.part]
        texts += [shorten(typed, WIDEST_COLUMN) if "\n" in typed else typed, mark["verdict"]]
        score = "" if mark["verdict"] == Verdict.PENDING else f"{mark['score']:.2g}"
        texts += [score, mark["feedback"].partition("\n")[0]]
        rows.append([harmless(text) for text in texts])
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows if marked else []:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    verdicts = Counter(mark["verdict"] for _, _, mark in marked)
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
    yield f"\nMarked {len(marked)}: {counts}." if marked else "Nothing was marked."
