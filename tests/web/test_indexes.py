"""A course's pages must not get slower as other courses are added."""

from sqlalchemy import event

from grader.storage.schema import metadata
from tests.support.browser import Browser
from tests.support.tour import Tour

EXPORTS = ["/c/demo/staff/export/grades", "/c/demo/staff/export/submissions"]


def queries_of_every_page(tour):
    """By statement, its parameters and a page that runs it."""
    browsers, found = {}, {}
    for who in (tour.instructor, tour.student):
        browsers[who["login"]] = Browser(tour.app)
        browsers[who["login"]].sign_in(**who)

    @event.listens_for(tour.app.extensions["engine"], "before_cursor_execute")
    def note(_db, _cursor, statement, parameters, *_):
        found[statement] = parameters, path

    for who, path in [*tour.pages(), *((tour.instructor, path) for path in EXPORTS)]:
        if who and path.startswith("/c/"):
            with browsers[who["login"]].client.get(path) as reply:
                reply.get_data()
    return dict(found)


def test_no_page_of_a_course_reads_a_whole_table(tmp_path):
    """Without statistics, SQLite scans a table only where no index serves the query."""
    tour = Tour(tmp_path / "data", students=12)
    queries, scans = queries_of_every_page(tour), []
    with tour.app.extensions["engine"].connect() as db:
        for statement, (parameters, path) in queries.items():
            for *_, step in db.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", (*parameters,)):
                if step.startswith("SCAN") and metadata.tables.keys() & step.split():
                    scans.append((path, step))
    assert len(queries) > 50
    assert scans == []
