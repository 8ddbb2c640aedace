"""A printable sheet per student, the instructor's key, and a blank table for the answers."""

import secrets
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.paper.issued import FILE_NAME, Issued
from grader.paper.text import file_stems
from grader.problems import Exercise, Problem, is_fixed
from grader.problems.files import PICTURES_ADDRESS, Picture
from grader.problems.practice import draw_graded
from grader.spreadsheets import Person, csv_lines, xlsx_bytes

SHEETS_FOLDER = "sheets"
PICTURES_FOLDER = "pictures"
MAX_EMBEDDED_BYTES = 30_000_000
OUTPUTS = ("sheets.html", SHEETS_FOLDER, "key.html", "answers.xlsx", "answers.csv", FILE_NAME)
# Excel saves a longer number as 1.23457E+11.
SEEDS = range(10**10, 10**11)
TRIES_FOR_NEW_NUMBERS = 10


@dataclass(frozen=True)
class Sheet:
    person: Person
    problems: list[tuple[int, Problem]]  # with their seeds


def draw_sheets(students: Iterable[Person], exercises: Sequence[Exercise]) -> Iterator[Sheet]:
    seen: set[str] = set()
    for student in students:
        yield Sheet(student, [_fresh(exercise, seen) for exercise in exercises])


def _fresh(exercise: Exercise, seen: set[str]) -> tuple[int, Problem]:
    """A problem that no classmate has, as long as the exercise has enough of them."""
    for _ in range(1 if is_fixed(exercise) else TRIES_FOR_NEW_NUMBERS):
        seed, problem = draw_graded(exercise, lambda: secrets.choice(SEEDS))
        if problem.statement.html not in seen:
            break
    seen.add(problem.statement.html)
    return seed, problem


def worksheet_files(sheets: Sequence[Sheet], title: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path in the output folder, and its content."""
    pages = _Pages(title)
    printed = {sheet.person.login: pages.part("sheet.html", sheet=sheet) for sheet in sheets}
    whole = {
        "key.html": pages.whole([pages.part("key.html", sheets=sheets)]),
        "sheets.html": pages.whole(printed.values()),
    }
    issued, pictures = Issued({}), set[Picture]()
    for sheet in sheets:
        for seed, problem in sheet.problems:
            issued.add(sheet.person.login, seed, problem)
            pictures.update(problem.exercise.pictures)
    blank = list(_blank_table(sheets))
    yield FILE_NAME, issued.dump()
    yield "answers.xlsx", xlsx_bytes(blank, "Answers")
    yield "answers.csv", b"".join(csv_lines(blank))
    yield from _with_pictures(whole, pictures)
    for login, stem in file_stems(printed).items():
        yield f"{SHEETS_FOLDER}/{stem}.html", _embedded(pages.whole([printed[login]]), pictures)


def _with_pictures(pages: dict[str, str], pictures: set[Picture]) -> Iterator[tuple[str, bytes]]:
    """A page holds its pictures, unless a copy for each student is too much to open and print."""
    copies = (
        page.count(one.address) * len(one.data) for one in pictures for page in pages.values()
    )
    if sum(copies) <= MAX_EMBEDDED_BYTES:
        yield from ((name, _embedded(page, pictures)) for name, page in pages.items())
        return
    for name, page in pages.items():
        yield name, page.replace(f'src="{PICTURES_ADDRESS}/', f'src="{PICTURES_FOLDER}/').encode()
    yield from ((f"{PICTURES_FOLDER}/{one.name}", one.data) for one in pictures)


def _embedded(page: str, pictures: Iterable[Picture]) -> bytes:
    for picture in pictures:
        data = f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
        page = page.replace(f'src="{picture.address}"', f'src="{data}"')
    return page.encode()


def _blank_table(sheets: Iterable[Sheet]) -> Iterator[list[str]]:
    yield ["student", "name", "exercise", "seed", "question", "part", "answer"]
    for sheet in sheets:
        who = [sheet.person.login, sheet.person.name]
        for number, (seed, problem) in enumerate(sheet.problems, 1):
            for index, part in enumerate(problem.parts, 1):
                yield [*who, problem.exercise.id, str(seed), _label(number, index), part, ""]


def _label(problem: int, part: int) -> str:
    """Neither "1a" nor "1.1": Excel would take the one for a time and the other for a number."""
    return f"Q{problem}.{part}"


class _Pages:
    def __init__(self, title: str) -> None:
        self._templates = Environment(
            # Each kind's template has its paper form too.
            loader=ChoiceLoader(
                [PackageLoader("grader.paper"), PackageLoader("grader", "web/templates")]
            ),
            autoescape=True,
            auto_reload=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        # Read as a file, because importing grader.web would load Flask.
        figures = files("grader").joinpath("web/static/figures.css").read_text("utf-8")
        self._templates.globals |= {
            "title": title,
            "label": _label,
            "figures_css": Markup(figures),
        }

    def part(self, template: str, **values: object) -> Markup:
        return Markup(self._templates.get_template(template).render(values))

    def whole(self, sections: Iterable[Markup]) -> str:
        return str(self.part("page.html", sections=sections))
