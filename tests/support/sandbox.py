"""For tests that run code, or that need a machine which cannot confine it."""

import sys

import pytest

from grader.sandbox.python import running

needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def take_away_confinement(monkeypatch):
    launchers = running._Launchers()
    launchers._refusal = str(running._unconfined("that needs Linux"))
    monkeypatch.setattr(running, "_launchers", launchers)
