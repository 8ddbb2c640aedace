from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

from grader.web.visit import Visit


def test_a_request_that_waits_for_a_connection_holds_up_no_other():
    both_connecting = Barrier(2, timeout=10)
    engine = SimpleNamespace(connect=both_connecting.wait)
    app = SimpleNamespace(extensions={"settings": None, "engine": engine})
    with ThreadPoolExecutor(2) as threads:
        turns = threads.map(lambda visit: visit.db, [Visit(app, ""), Visit(app, "")])
    assert sorted(turns) == [0, 1]
