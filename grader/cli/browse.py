"""`grader list` and `grader show`."""

import shutil
import sys
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from grader.cli.options import exercises_option, json_option, print_json
from grader.problems import MAX_SEED, TOPICS, Library, Part, Problem, draw
from grader.rendering.terminal import wrapped

SEEDS = click.IntRange(0, MAX_SEED)


@click.command()
@exercises_option
@json_option
def list_exercises(folders: tuple[Path, ...], as_json: bool) -> None:
    """List the exercises, in the order of a course."""
    exercises = Library(folders).outlines
    if as_json:
        fields = ("id", "title", "topic", "difficulty")
        print_json([{name: getattr(one, name) for name in fields} for one in exercises])
        return
    width = max(len(exercise.id) for exercise in exercises)
    for topic, listed in groupby(exercises, lambda exercise: exercise.topic):
        click.secho(TOPICS.get(topic, topic), bold=True)
        for exercise in listed:
            click.echo(f"  {exercise.id:{width}}  {exercise.difficulty:6}  {exercise.title}")


@click.command()
@click.argument("exercise")
@click.option("--seed", type=SEEDS, default=1, show_default=True, help="Which problem to draw.")
@click.option("--solution", is_flag=True, help="Add the keys and the worked solution.")
@exercises_option
@json_option
def show(
    exercise: str, seed: int, solution: bool, folders: tuple[Path, ...], as_json: bool
) -> None:
    """Print one problem of EXERCISE, which is an id or the path of a spec."""
    problem = draw(Library(folders).find(exercise), seed)
    if as_json:
        print_json(_as_json(problem, solution))
        return
    blocks = [opening(problem)]
    for part in problem.parts.values():
        blocks.append(question(part) + (f"\n  Answer:{written(part.answer)}" if solution else ""))
    if solution and problem.solution:
        blocks.append(worked_solution(problem))
    echo("\n\n".join(blocks))


def _as_json(problem: Problem, solution: bool) -> dict[str, Any]:
    def part_as_json(part: Part) -> dict[str, Any]:
        shown: dict[str, Any] = {"id": part.id, "kind": part.kind.name, "ask": part.ask.plain}
        if part.kind.options:
            shown["options"] = part.kind.options
        return shown | ({"answer": part.answer} if solution else {})

    shown = {
        "exercise": problem.exercise.id,
        "seed": problem.seed,
        "statement": problem.statement.plain,
        "params": problem.params,
        "parts": [part_as_json(part) for part in problem.parts.values()],
    }
    if solution:
        shown["solution"] = problem.solution.plain if problem.solution else ""
    return shown


def echo(text: str) -> None:
    """Left to itself, a terminal breaks a line anywhere, even within a number."""
    click.echo(wrapped(text, shutil.get_terminal_size().columns) if sys.stdout.isatty() else text)


def opening(problem: Problem) -> str:
    title = click.style(problem.exercise.title, bold=True)
    return f"{title} ({problem.exercise.id}, seed {problem.seed})\n\n{problem.statement.plain}"


def question(part: Part) -> str:
    rule = click.style(f"{part.kind.rule} {part.kind.details}".strip(), dim=True)
    details = indent("\n".join([*part.kind.listing, rule]), "  ")
    return f"{click.style(f'[{part.id}]', bold=True)} {part.ask.plain}\n{details}"


def written(answer: str) -> str:
    """An answer to follow a label: on the same line, or under it if it has several."""
    return f"\n{indent(answer.rstrip(), '    ')}" if "\n" in answer else f" {answer}"


def worked_solution(problem: Problem) -> str:
    return f"{click.style('Solution', bold=True)}\n\n{problem.solution}"
