"""Each student's total, and the feedback to hand back to them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from grader.paper.answers import Answers, Script, Unmarked
from grader.paper.grading import Result
from grader.paper.issued import Issued
from grader.paper.text import file_stems
from grader.points import rounded
from grader.quoting import harmless
from grader.scoring.score import Progress, Score, score
from grader.spreadsheets import Cell

WAITING = "waiting"


@dataclass
class Student:
    """One student's results. Each exercise is worth one point, shared by its parts' weights."""

    student: str
    name: str
    results: dict[str, list[tuple[Script, Result]]] = field(default_factory=dict)  # by exercise id
    notes: list[str] = field(default_factory=list)  # for the instructor
    is_complete: bool = True  # none of their rows went unmarked

    def add(self, script: Script, result: Result) -> None:
        if not result.counted:
            return
        id = script.exercise.id
        if sum(bool(answer.text) for answer in script.answers) > len(result.counted):
            self.notes.append(f"{id}: a part is answered more than once; the last answer counts.")
        if id in self.results:
            self.notes.append(f"{id}: there is more than one seed; the best problem counts.")
        self.results.setdefault(id, []).append((script, result))

    def score(self, exercise: str) -> Score:
        results = enumerate(result for _, result in self.results.get(exercise, ()))
        sets = [Progress(n, r.timeline, is_waiting=r.is_waiting) for n, r in results]
        return score(sets, out_of=1)

    @property
    def waiting(self) -> list[str]:
        """The exercises with a written answer, which only a person can mark."""
        return [id for id in self.results if self.score(id).is_waiting]

    @property
    def total(self) -> float | None:
        return sum(self.score(id).points or 0 for id in self.results) if self.results else None


class Report:
    def __init__(
        self, table: Answers, results: Iterable[tuple[Script, Result]], unmarked: Iterable[Unmarked]
    ) -> None:
        self.exercises = {script.exercise.id: script.exercise.title for script in table.scripts}
        self.students = {student: Student(student, name) for student, name in table.names.items()}
        for script, result in results:
            self.students[script.student].add(script, result)
        for fault in unmarked:
            if each := self.students.get(fault.student):
                each.notes.append(f"{fault.place} is not marked.")
                each.is_complete = False

    def totals(self) -> Iterator[list[Cell]]:
        """An exercise with no answers has an empty cell, and adds nothing to the total."""
        yield ["student", "name", *self.exercises, "total", "out of", "percent", "notes"]
        out_of = len(self.exercises)
        for each in self.students.values():
            total, waiting = each.total, each.waiting
            points = {id: _number(each.score(id).points, 4) for id in self.exercises}
            notes = [f"{id}: {points[id]} without its written parts." for id in waiting]
            yield [
                each.student,
                each.name,
                *(WAITING if id in waiting else points[id] for id in points),
                WAITING if waiting else _number(total, 4),
                out_of,
                WAITING if waiting else _number(total and 100 * total / out_of, 2),
                " ".join(dict.fromkeys([*each.notes, *notes])),
            ]

    def feedback(self, issued: Issued, solutions: bool) -> Iterator[tuple[str, bytes]]:
        """A text file for each student. It has no seed, and no key unless `solutions` is set."""
        stems = file_stems(self.students)
        for student, each in self.students.items():
            lines = self._letter(each, issued, solutions)
            yield f"{stems[student]}.txt", "".join(f"{line}\n" for line in lines).encode()

    def _letter(self, each: Student, issued: Issued, solutions: bool) -> Iterator[str]:
        who = f"{each.name} ({each.student})" if each.name else each.student
        yield harmless(who)
        if each.total is None:
            yield "No answers were marked."
        else:
            yield f"Total: {_number(each.total, 2)} out of {len(self.exercises)}"
        if each.waiting:
            yield "Your written answers are still waiting to be marked, and may add to this."
        if not each.is_complete:
            yield "Some of your answers could not be marked. Ask your instructor."
        for id, title in self.exercises.items():
            if counting := each.score(id).counting:
                script, result = each.results[id][counting.number]
                yield from _explanation(script, result, issued, solutions)
            else:
                yield from ("", f"{title}: no answers")


def _explanation(script: Script, result: Result, issued: Issued, solutions: bool) -> Iterator[str]:
    problem = issued.problem(script.student, script.exercise, script.seed)
    title = f"{script.exercise.title}: {_number(result.score, 2)} out of 1"
    title += " so far" * result.is_waiting
    yield from ("", title, "=" * len(title), problem.statement.plain)
    for part in problem.parts.values():
        yield from ("", part.ask.plain)
        if part.id in result.counted:
            typed, mark = result.counted[part.id]
            yield from _labelled("Your answer:", typed)
            verdict = f"{mark['verdict'].capitalize()}. {mark['feedback']}".rstrip()
            yield from _indented(verdict, "  ")
        else:
            yield "  No answer."
        if solutions:
            yield from _labelled("Right answer:", part.answer)
    if solutions and problem.solution:
        yield from ("", "Solution", problem.solution.plain)


def _labelled(label: str, text: str) -> list[str]:
    """Text of several lines, such as source code, goes under its label."""
    if "\n" in text:
        return [f"  {label}", *_indented(text, "    ")]
    return [f"  {label} {harmless(text)}"]


def _indented(text: str, margin: str) -> list[str]:
    return [harmless(margin + line.expandtabs(4)).rstrip() for line in text.rstrip().split("\n")]


def _number(value: float | None, decimals: int) -> float | None:
    return None if value is None else rounded(value, decimals)
