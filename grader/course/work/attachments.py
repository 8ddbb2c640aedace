"""Photos and PDFs of handwritten work.

A file's own name is not kept: it often names the student, whom a marker may not be meant to know.
"""

import hashlib
import re
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, delete, func, select

from grader.course.courses import Actor
from grader.course.work import history
from grader.course.work.work import SheetPart, Work
from grader.errors import InputError, NotFoundError, RefusedError
from grader.marking.kinds.text import Written
from grader.quoting import one_line, shorten
from grader.storage.database import upsert, writing
from grader.storage.schema import attachments, enrolments, problems

MAX_BYTES = 10 * 2**20  # of one file
MAX_FILES = 10  # in one answer
MAX_STORED = 50 * 2**20  # for one problem, with the files of its earlier answers

MEDIA_TYPES = {
    "jpg": "image/jpeg",
    "png": "image/png",
    "webp": "image/webp",
    "pdf": "application/pdf",
}
# How each format begins. Neither a file's name nor the browser's word for it is trusted.
_SIGNATURES = re.compile(
    rb"(?P<jpg>\xff\xd8\xff)|(?P<png>\x89PNG\r\n\x1a\n)|(?P<webp>RIFF....WEBP)|\s*(?P<pdf>%PDF-)",
    re.DOTALL,
)

Upload = tuple[str, bytes]  # the name that its sender knows it by, and its content


def revised(
    db: Connection,
    work: Work,
    part: SheetPart,
    answer: Written,
    uploads: Sequence[Upload],
    removed: Collection[str] = (),
) -> Written:
    """The answer without the removed files and with the uploaded ones, which are stored."""
    new = {_name(work, *upload): upload[1] for upload in uploads}
    files = list(dict.fromkeys([*(name for name in answer.files if name not in removed), *new]))
    if len(files) > MAX_FILES:
        raise InputError(f"An answer can have {MAX_FILES} files. Join the pages in one PDF.")
    if new:
        _store(db, work, part, new)
    return Written(answer.typed, files)


def discard(db: Connection, work: Work, names: Collection[str]) -> None:
    """Delete those of these files that were never submitted, so that they take up no room."""
    id = work.issued.id
    answers = (text for sent in history.of_problems(db, [id])[id] for text in sent.answers.values())
    unused = set(names).difference(*(Written.of(text).files for text in answers))
    db.execute(delete(attachments).filter_by(problem_id=id).where(attachments.c.name.in_(unused)))


def _name(work: Work, filename: str, content: bytes) -> str:
    """The same file gets the same name, so that a second click sends the same answer."""
    called = f"“{shorten(one_line(filename))}”"
    if len(content) > MAX_BYTES:
        raise InputError(f"{called} is larger than {MAX_BYTES // 2**20} MB. Send a smaller copy.")
    if not (format := _SIGNATURES.match(content[:1024])):
        raise InputError(f"{called} is not a JPEG, PNG, WebP or PDF file. Save it as one of those.")
    digest = hashlib.sha256(b"%d %b" % (work.issued.id, content)).hexdigest()
    return f"{digest[:24]}.{format.lastgroup}"


def _store(db: Connection, work: Work, part: SheetPart, files: dict[str, bytes]) -> None:
    id = work.issued.id
    theirs = select(attachments.c.name, func.length(attachments.c.content)).filter_by(problem_id=id)
    with writing(db):
        sizes = {row[0]: row[1] for row in db.execute(theirs)}
        new = {name: content for name, content in files.items() if name not in sizes}
        if not new:
            return
        if work.why_shut() or not work.can_change(part):
            reason = work.why_shut() or "That part can no longer change."
            raise RefusedError(f"{reason} Your file was not attached.")
        if sum(sizes.values()) + sum(map(len, new.values())) > MAX_STORED:
            raise RefusedError(f"All your files for a problem may take {MAX_STORED // 2**20} MB.")
        rows = [{"problem_id": id, "name": name, "content": new[name]} for name in new]
        db.execute(upsert(db, attachments).on_conflict_do_nothing(), rows)


def read(db: Connection, actor: Actor, name: str) -> tuple[bytes, str]:
    """A file and its media type, for the student who sent it and for the course's staff."""
    query = select(attachments.c.content).select_from(attachments.join(problems).join(enrolments))
    query = query.where(attachments.c.name == name, enrolments.c.course_id == actor.course.id)
    if not actor.is_staff:
        query = query.where(enrolments.c.id == actor.enrolment_id)
    if (content := db.scalar(query)) is None:
        raise NotFoundError("There is no such file.")
    return content, MEDIA_TYPES[name.rpartition(".")[2]]
