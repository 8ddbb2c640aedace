"""What a student is told about a run: a sentence, and below it lines for a fixed-width font."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import indent

from grader.marking.programs.cases import Case, Group
from grader.marking.programs.values import WIDTH, plain, shown
from grader.quoting import harmless
from grader.sandbox.python.limits import MAX_RESULT_BYTES, Ending
from grader.sandbox.python.results import Run, Step


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a function did on one group."""

    group: Group
    cases: Sequence[Case]
    run: Run
    failed: Sequence[int]  # the positions of the cases that it failed, among those that were run

    @property
    def has_loaded(self) -> bool:
        return bool(self.run.calls)

    @property
    def has_passed(self) -> bool:
        return self.has_loaded and not self.failed


def call(function: str, case: Case) -> str:
    arguments = [shown(argument) for argument in case.arguments]
    if len(line := ", ".join(arguments)) <= WIDTH:
        return f"{function}({line})"
    lines = "".join(f"{argument},\n" for argument in arguments)
    return f"{function}(\n{indent(lines, '  ')})"


def example(function: str, case: Case) -> str:
    return f">>> {call(function, case)}\n{shown(plain(case.expected))}"


def failure(function: str, outcomes: Sequence[Outcome]) -> str:
    """The first group that failed, and its smallest failing case."""
    outcome = next(one for one in outcomes if not one.has_passed)
    if not outcome.has_loaded:
        return _not_loaded(outcome)
    group, position = outcome.group, outcome.failed[0]
    where = f" of the group “{group.name}”" * bool(group.name)
    if is_done := outcome.run.calls[position].is_done:
        count = f"{len(outcome.failed)} of the {len(outcome.cases)} cases{where}"
        heading = f"Your function fails on {count}."
    else:
        heading = f"Your code {_stopped(outcome)} on the cases{where}."
    which = "The smallest case that fails" if is_done else "The case that it was on"
    blocks = [f"{which}:\n{_case(function, outcome, position)}", _skipped(outcome.run)]
    if len(outcomes) > 1:
        blocks.append("\n".join(_credit(one, outcomes) for one in outcomes))
    return _report(heading, blocks)


def examples(function: str, outcome: Outcome) -> str:
    """Every visible example, whether it passed or not."""
    if not outcome.has_loaded:
        return _not_loaded(outcome)
    run = outcome.run
    passed = len(run.calls) - len(outcome.failed)
    heading = f"Your function passes {passed} of the {len(outcome.cases)} examples."
    if not run.calls[-1].is_done:
        heading += f" It {_stopped(outcome)}."
    blocks = [
        f"{'Failed' if n in outcome.failed else 'Passed'}\n{_case(function, outcome, n)}"
        for n in range(len(run.calls))
    ]
    return _report(heading, [_printed(run.loading), *blocks, _skipped(run) * bool(outcome.failed)])


def _report(heading: str, blocks: Sequence[str]) -> str:
    text = "\n\n".join(filter(None, blocks))
    lines = (harmless(line.expandtabs(4)) for line in f"{heading}\n{text}".rstrip().split("\n"))
    return "\n".join(lines)


def _not_loaded(outcome: Outcome) -> str:
    loading = outcome.run.loading
    what = "raised an error" if loading.error else _stopped(outcome)
    heading = f"Your code {what} before your function could be called."
    return _report(heading, [loading.error, _printed(loading)])


def _case(function: str, outcome: Outcome, position: int) -> str:
    case, step = outcome.cases[position], outcome.run.calls[position]
    lines = [f"Call:     {call(function, case)}", f"Expected: {shown(plain(case.expected))}"]
    if step.is_done:
        lines.append(step.error or f"Returned: {shown(step.value)}")
    return "\n".join(filter(None, [*lines, _printed(step)]))


def _printed(step: Step) -> str:
    return f"Printed:\n{indent(step.printed.rstrip(), '  ')}" if step.printed.strip() else ""


def _skipped(run: Run) -> str:
    return f"A statement of your notebook was skipped:\n{run.skipped}" if run.skipped else ""


def _stopped(outcome: Outcome) -> str:
    seconds = f"{outcome.group.seconds:g} second{'s' * (outcome.group.seconds != 1)}"
    return {
        Ending.PROCESSOR_TIME: f"ran past its {seconds} of processor time",
        Ending.CLOCK_TIME: "ran past its time limit",
        Ending.OUTPUT: f"returned more than {MAX_RESULT_BYTES // 2**20} MB of results",
    }.get(outcome.run.ending, "ended without a result")


def _credit(outcome: Outcome, outcomes: Sequence[Outcome]) -> str:
    share = outcome.group.weight / sum(one.group.weight for one in outcomes)
    verdict = "passed" if outcome.has_passed else "failed"
    return f"Group “{outcome.group.name}”, {share:.0%} of the credit: {verdict}"
