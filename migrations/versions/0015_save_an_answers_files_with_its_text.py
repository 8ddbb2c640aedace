"""Save an answer's files with its text

A saved answer used to take the files of its part's latest submission, whichever its own text named.
Now its text alone says which it has.
"""

import re

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

ATTACHED = re.compile(r"^\[attached: [0-9a-f]{24}\.[a-z]{3,4}\]$", re.MULTILINE)
SAVED = sa.text(
    """SELECT a.problem_id, a.part, a.text, s.state
    FROM saved_answers a JOIN standings s ON s.problem_id = a.problem_id
    WHERE a.problem_id IN (SELECT problem_id FROM attachments)"""
).columns(state=sa.JSON)
SAVE = sa.text("UPDATE saved_answers SET text = :text WHERE problem_id = :id AND part = :part")


def upgrade() -> None:
    db = op.get_bind()
    for id, part, text, state in db.execute(SAVED).all():
        sent = state["rejected"].get(part)
        if not sent or sent["verdict"] == "uncounted":
            sent = state["parts"].get(part, {"answer": ""})
        files = ATTACHED.findall(sent["answer"])
        if files != ATTACHED.findall(text):
            text = "\n".join([ATTACHED.sub("", text).strip(), *files]).strip()
            db.execute(SAVE, {"id": id, "part": part, "text": text})
