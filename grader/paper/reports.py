"""Each student's total, and the feedback to hand back to them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from grader.paper.answers import AnswerTable, Unmarked
from grader.paper.grading import Result
from grader.paper.issued import Issued
from grader.paper.text import file_stems
from grader.quoting import harmless
from grader.spreadsheets import Cell


@dataclass
class Standing:
    """One student's results. Each exercise is worth one point, shared by its parts' weights."""

    student: str
    name: str
    best: dict[str, Result] = field(default_factory=dict)  # by exercise id
    notes: list[str] = field(default_factory=list)  # for the instructor
    is_complete: bool = True  # none of their rows went unmarked

    def add(self, result: Result) -> None:
        if result.score is None:
            return
        id = result.script.exercise.id
        if sum(bool(answer.text) for answer in result.script.answers) > len(result.counted):
            self.notes.append(f"{id}: a part is answered more than once; the last answer counts.")
        if other := self.best.get(id):
            self.notes.append(f"{id}: there is more than one seed; the best problem counts.")
        if other is None or result.score > (other.score or 0):
            self.best[id] = result

    def score(self, exercise: str) -> Fraction | None:
        return self.best[exercise].score if exercise in self.best else None

    @property
    def total(self) -> Fraction | None:
        scores = [result.score for result in self.best.values() if result.score is not None]
        return sum(scores, Fraction(0)) if scores else None


class Report:
    def __init__(
        self, table: AnswerTable, results: Iterable[Result], unmarked: Iterable[Unmarked]
    ) -> None:
        self.exercises = {script.exercise.id: script.exercise.title for script in table.scripts}
        self.standings = {student: Standing(student, name) for student, name in table.names.items()}
        for result in results:
            self.standings[result.script.student].add(result)
        for fault in unmarked:
            if standing := self.standings.get(fault.student):
                standing.notes.append(f"{fault.place} is not marked.")
                standing.is_complete = False

    def totals(self) -> Iterator[list[Cell]]:
        """An exercise with no answers has an empty cell, and adds nothing to the total."""
        yield ["student", "name", *self.exercises, "total", "out of", "percent", "notes"]
        out_of = len(self.exercises)
        for standing in self.standings.values():
            total = standing.total
            yield [
                standing.student,
                standing.name,
                *(_number(standing.score(id), 4) for id in self.exercises),
                _number(total, 4),
                out_of,
                _number(total and 100 * total / out_of, 2),
                " ".join(dict.fromkeys(standing.notes)),
            ]

    def feedback(self, issued: Issued, solutions: bool) -> Iterator[tuple[str, bytes]]:
        """A text file for each student. It has no seed, and no key unless `solutions` is set."""
        stems = file_stems(self.standings)
        for student, standing in self.standings.items():
            lines = self._letter(standing, issued, solutions)
            yield f"{stems[student]}.txt", "".join(f"{line}\n" for line in lines).encode()

    def _letter(self, standing: Standing, issued: Issued, solutions: bool) -> Iterator[str]:
        who = f"{standing.name} ({standing.student})" if standing.name else standing.student
        yield harmless(who)
        if standing.total is None:
            yield "No answers were marked."
        else:
            yield f"Total: {_number(standing.total, 2)} out of {len(self.exercises)}"
        if not standing.is_complete:
            yield "Some of your answers could not be read from the table. Ask your instructor."
        for id, title in self.exercises.items():
            if id in standing.best:
                yield from _explanation(standing.best[id], issued, solutions)
            else:
                yield from ("", f"{title}: no answers")


def _explanation(result: Result, issued: Issued, solutions: bool) -> Iterator[str]:
    script = result.script
    problem = issued.problem(script.student, script.exercise, script.seed)
    title = f"{script.exercise.title}: {_number(result.score, 2)} out of 1"
    yield from ("", title, "=" * len(title), problem.statement.plain)
    for part in problem.parts.values():
        yield from ("", part.ask.plain)
        if marked := result.counted.get(part.id):
            yield f"  Your answer: {harmless(marked.answer.typed)}"
            yield harmless(f"  {marked.mark.verdict.capitalize()}. {marked.feedback}".rstrip())
        else:
            yield "  No answer."
        if solutions:
            yield f"  Right answer: {part.answer}"
    if solutions and problem.solution:
        yield from ("", "Solution", problem.solution.plain)


def _number(value: Fraction | None, decimals: int) -> int | float | None:
    if value is None:
        return None
    rounded = round(value, decimals)
    return int(rounded) if rounded.denominator == 1 else float(rounded)
