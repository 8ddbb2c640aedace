"""Previewing and checking a draft, in a process whose program is `trying`."""

import pickle
from collections.abc import Callable

from pydantic import TypeAdapter

from grader.course.exercises import trying
from grader.course.exercises.trying import SEEDS, Request, Trial
from grader.problems import Finding
from grader.sandbox import trial

__all__ = ["AS_JSON", "SEEDS", "Request", "Trial", "run"]

AS_JSON = TypeAdapter(Trial)


def run(request: Request, each_seed: Callable[[], None] = lambda: None) -> Trial:
    """Whatever the spec does, it gets findings. Only a fault of ours or a busy machine raises."""
    asked = pickle.dumps(vars(request) | {"files": dict(request.files)})
    try:
        reply = trial.run(trying.__name__, asked, request.seconds, each_seed)
    except trial.TooCostlyError as error:
        return Trial(findings=[Finding(str(error), "", None, None)])
    return AS_JSON.validate_json(reply)
