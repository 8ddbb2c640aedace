"""Calls a student's Python function in a confined process. docs/code.md lists the guards.

In our process:    `running` asks for a run, `proof` tests the guards, `results` reads the outcome.
In the launcher:   `launcher` forks a process for each run, and `confinement` locks it down.
In that process:   `calling` loads the student's code and calls it.

The launcher imports this package, so this file imports nothing.
"""
