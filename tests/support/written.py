"""An exercise with a written part, and ways to mark it through the course layer."""

from base64 import b64decode

from grader.course.grades import marking_queue, re_marks
from grader.course.grades.marking_queue import Choice
from grader.course.work import rubrics, work
from tests.support.school import TWO_DRAWS

# For 10 points, `red` and `twice` are worth 2 each, and `why` 6.
EXPLAIN = TWO_DRAWS.replace(
    "solution:",
    """\
  why:
    ask: Why may the two be multiplied?
    kind: text
    weight: 3
    answer: The draws are independent, so $P(R_1, R_2) = P(R_1) P(R_2) = {{ twice }}$.
    rubric:
      Says that the draws are independent: 2
      Writes $P(R_1) P(R_2)$: 1
      Calls them disjoint: -1
solution:""",
)
PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PDF = b"%PDF-1.4\nsample work\n%%EOF"


def part_of(school, item):
    return rubrics.find_part(school.db, school.instructor, item.id, "why")


def mark(school, item, key, lines=(), actor=None, **more):
    actor, part = actor or school.instructor, part_of(school, item)
    seen = marking_queue.open_answer(school.db, actor, part, key).seen
    return marking_queue.mark(school.db, actor, part, key, Choice(lines, **more), seen)


def waiting(school, item):
    answers = marking_queue.tally(school.db, school.instructor, part_of(school, item)).answers
    return [each.key for each in answers if each.score is None]


def re_mark(school, student, item, part, points, comment="See me."):
    db, actor = school.db, school.instructor
    theirs = work.of_student(db, actor, student.enrolment_id, item.id)
    seen = re_marks.parts_of(db, actor, theirs)[part].seen
    return re_marks.re_mark(db, actor, theirs, part, points, comment, seen)
