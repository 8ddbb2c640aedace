"""For tests that run code, or that need a machine which cannot confine it."""

import sys

import pytest

from grader.sandbox.python import running

needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def take_away_confinement(monkeypatch):
    launchers = running._Launchers()
    launchers._refusal = str(running._unconfined("that needs Linux"))
    monkeypatch.setattr(running, "_launchers", launchers)


DOUBLING = """\
title: Doubling
statement: Double it.
parts:
  function:
    ask: Write it.
    kind: code
    function: f
    inputs:
      x: between(1, 1000000) / 7
    answer: 2 * x
    model: |
      def f(x):
          return x + x
    mistakes:
      squared:
        answer: x * x
"""
RIGHT, SQUARED = "def f(x):\n    return 2 * x\n", "def f(x):\n    return x**2\n"
