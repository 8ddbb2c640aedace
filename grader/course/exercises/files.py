"""The pictures and networks that a course keeps beside its specs. Each is known by its digest."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from threading import Lock

from cachetools import LRUCache, cached
from sqlalchemy import Connection, delete, func, insert, select

from grader.accounts.accounts import Account
from grader.course.courses import Course, lock
from grader.errors import InputError, NotFoundError
from grader.problems.errors import Fault
from grader.problems.files import MAX_FILES, MAX_TOTAL_BYTES, Picture, check_file, read_picture
from grader.quoting import shorten
from grader.storage.database import writing
from grader.storage.schema import drafts, enrolments, spec_files, versions

Contents = Mapping[str, bytes]  # by file name
Listing = Mapping[str, str]  # the digest of each file, by its name

MAX_COURSE_BYTES = 200 * 10**6
CACHED_BYTES = 16 * 10**6  # in each process
_FILE = spec_files.c


def listing_of(contents: Contents) -> dict[str, str]:
    """The digests are those by which pages name pictures."""
    return {name: sha256(data).hexdigest()[:32] for name, data in sorted(contents.items())}


def checked_upload(filename: str, data: bytes) -> str:
    """The name under which to keep an upload, which must be a picture or a network."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", filename)[-1])
    if len(name) > 100 or not name.isprintable():
        raise InputError(f"Rename “{shorten(name)}”: a name is up to 100 printable characters.")
    try:
        check_file(name, data)
    except Fault as fault:
        raise InputError(f"{fault}.") from fault
    return name


def store(db: Connection, course: Course, contents: Contents) -> dict[str, str]:
    """Call it in the transaction that stores the listing which it returns."""
    if len(contents) > MAX_FILES or sum(map(len, contents.values())) > MAX_TOTAL_BYTES:
        raise InputError(
            f"A spec may have {MAX_FILES} files, {MAX_TOTAL_BYTES // 10**6} MB in all."
        )
    listing = listing_of(contents)
    with writing(db):
        lock(db, course)
        for name, digest in listing.items():
            if not db.scalar(select(_FILE.digest).filter_by(course_id=course.id, digest=digest)):
                _add(db, course, digest, contents[name])
    return listing


def _add(db: Connection, course: Course, digest: str, data: bytes) -> None:
    used = db.scalar(select(func.sum(_FILE.size)).filter_by(course_id=course.id)) or 0
    if used + len(data) > MAX_COURSE_BYTES:
        raise InputError(
            f"A course may keep {MAX_COURSE_BYTES // 10**6} MB of files, those of earlier versions "
            "included. Remove an exercise that you no longer need."
        )
    new = insert(spec_files).values(course_id=course.id, digest=digest, size=len(data), data=data)
    db.execute(new)


def load(db: Connection, listing: Listing) -> dict[str, bytes]:
    return {name: _data(db, digest) for name, digest in listing.items()}


# What a digest stands for never changes, so marking an answer need not ask for it again.
@cached(LRUCache(CACHED_BYTES, getsizeof=len), key=lambda _db, digest: digest, lock=Lock())
def _data(db: Connection, digest: str) -> bytes:
    data: bytes | None = db.scalar(select(_FILE.data).filter_by(digest=digest).limit(1))
    if data is None:
        raise NotFoundError("A file of this spec has been removed.")
    return data


def delete_unused(db: Connection, course: Course) -> None:
    with writing(db):
        lock(db, course)
        used = {
            digest
            for table in (drafts, versions)
            for listing in db.scalars(select(table.c.files).filter_by(course_id=course.id))
            for digest in listing.values()
        }
        db.execute(delete(spec_files).filter_by(course_id=course.id).where(~_FILE.digest.in_(used)))


def picture(db: Connection, account: Account, name: str) -> Picture:
    """A picture of one of this account's courses. Only a page that shows it gives its name away."""
    digest = name.partition(".")[0]
    theirs = select(enrolments.c.course_id).filter_by(account_id=account.id, dropped=False)
    held = select(_FILE.digest).filter_by(digest=digest).where(_FILE.course_id.in_(theirs))
    if digest.isalnum() and db.scalar(held):
        with suppress(Fault):  # such as for a network
            if (found := read_picture(name, _data(db, digest))).name == name:
                return found
    raise NotFoundError("There is no such picture in your courses.")
