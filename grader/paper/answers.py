"""A table of answers, long or wide, sorted into one script per student and problem."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from grader.errors import InputError
from grader.paper.cells import read_answer
from grader.paper.layout import Layout, no_header, recognise
from grader.problems import Exercise
from grader.spreadsheets.rows import Limits, Row
from grader.spreadsheets.tables import Table, read_tables

ANSWER_LIMITS = Limits(megabytes=50, unpacked_megabytes=200, rows=500_000)
MAX_EXERCISES = 500  # unknown names too: each costs a search for what was meant


@dataclass(frozen=True, slots=True)
class Answer:
    order: int  # in the file
    place: str  # such as "Row 7"
    part: str
    typed: str  # as the cell has it
    text: str  # what is marked


@dataclass(slots=True)
class Script:
    """One student's answers to one problem."""

    student: str
    exercise: Exercise
    seed: int
    answers: list[Answer] = field(default_factory=list)

    def unmarked(self, reason: str) -> list["Unmarked"]:
        """A fault for each of its rows."""
        rows = {answer.place: answer.order for answer in self.answers}
        return [Unmarked(order, place, self.student, reason) for place, order in rows.items()]


@dataclass(frozen=True, slots=True)
class Unmarked:
    """A row or cell at fault. It is the table's fault, not a wrong answer."""

    order: int
    place: str
    student: str
    reason: str


class Answers:
    """What a class handed in."""

    def __init__(self) -> None:
        self.scripts: list[Script] = []
        self.names: dict[str, str] = {}  # each student's name, in the order of the file
        self.unmarked: list[Unmarked] = []
        self.notes: list[str] = []  # what is no fault, but may not be what was meant
        self._order = count()

    def _fault(self, place: str, student: str, reason: object) -> None:
        self.unmarked.append(Unmarked(next(self._order), place, student, str(reason)))


class AnswerTable(Answers):
    """Reads a file. `find` gives the exercise for a cell's text, or raises `InputError`."""

    def __init__(self, data: bytes, find: Callable[[str], Exercise]) -> None:
        super().__init__()
        self._scripts: dict[tuple[str, Exercise, int], Script] = {}
        self._spellings: dict[str, str] = {}
        self._find, self._found = find, dict[str, Exercise | str]()
        tables = read_tables(data, recognise, ANSWER_LIMITS)
        if not any(table.header for table in tables):
            raise no_header(tables[0])
        for table in tables:
            if table.header:
                self._read(table)
            else:
                self.notes.append(f"Sheet “{table.sheet}” has no table of answers.")
        if not (self._scripts or self.unmarked):
            raise InputError("The table has a header, but no rows.")
        self.scripts = list(self._scripts.values())

    def _read(self, table: Table) -> None:
        layout = Layout(table)
        for row in table.rows:
            student = self._student(row, layout)
            try:
                script = self._script(student, row, layout)
                cells = list(layout.cells(row, script.exercise))
            except InputError as error:
                self._fault(table.place(row), student, error)
                continue
            for part, typed in cells:
                self._add(script, table.place(row), part, typed, layout)
        self.notes += layout.notes()

    def _student(self, row: Row, layout: Layout) -> str:
        """Logins that differ only in letter case are one student, as first spelled."""
        written = unicodedata.normalize("NFC", layout.cell(row, "student"))
        student = self._spellings.setdefault(written.casefold(), written)
        if student and not self.names.get(student):
            self.names[student] = layout.cell(row, "name")
        return student

    def _script(self, student: str, row: Row, layout: Layout) -> Script:
        if row.fault:
            raise InputError(f"{row.fault.capitalize()}.")
        if not student:
            raise InputError("The student is missing.")
        exercise, seed = self._exercise(layout.cell(row, "exercise")), layout.seed(row)
        return self._scripts.get((student, exercise, seed)) or Script(student, exercise, seed)

    def _exercise(self, name: str) -> Exercise:
        if not name:
            raise InputError("The exercise is missing.")
        if name not in self._found:
            if len(self._found) == MAX_EXERCISES:
                raise InputError(f"The table names more than {MAX_EXERCISES} exercises.")
            try:
                self._found[name] = self._find(name)
            except InputError as error:
                self._found[name] = str(error)
        if isinstance(found := self._found[name], str):
            raise InputError(found)
        return found

    def _add(self, script: Script, place: str, part: str, typed: str, layout: Layout) -> None:
        self._scripts[script.student, script.exercise, script.seed] = script
        try:
            text = read_answer(typed, script.exercise.parts[part].kind, layout.decimal_commas)
        except InputError as error:
            self._fault(f"{place}, part {part}", script.student, error)
        else:
            script.answers.append(Answer(next(self._order), place, part, typed, text))
