"""What the release 7738b3a stored opens whole. The files beside this were made by that commit.

They hold `grader demo --students 8`, with an archived course, marks by staff and a regrade that was
previewed but not applied.
"""

import gzip
from pathlib import Path

from tests.support.commands import grader

OLD = Path(__file__).with_name("7738b3a")


def test_the_backup_restores_with_every_answer_marked_as_it_was(data, tmp_path):
    grader("restore", OLD / "backup.gz", "--data", data)
    grader("export", "submissions", "--data", data, "-o", tmp_path / "now.csv")
    before = gzip.decompress((OLD / "submissions.csv.gz").read_bytes())
    assert (tmp_path / "now.csv").read_bytes() == before
