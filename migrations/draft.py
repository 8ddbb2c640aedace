"""Draft the migration for a change to the tables: python migrations/draft.py "Add a column"."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command

from grader.storage.upgrading import alembic_config, connect, known_revisions

if __name__ == "__main__":
    number = len(known_revisions()) + 1
    with TemporaryDirectory() as folder, connect(Path(folder), create=True) as db:
        command.revision(alembic_config(db), sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
