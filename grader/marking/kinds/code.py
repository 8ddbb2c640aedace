"""A Python function, called in the sandbox on drawn inputs and compared with the key outside it."""

import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from quicktions import Fraction

from grader.lazy import lazy
from grader.marking.fields import Field, Syntax
from grader.marking.kind import FULL_CREDIT, NO_CREDIT, Kind
from grader.marking.marks import BadPart, Mark, Marker, Unreadable, Verdict
from grader.marking.programs import reports
from grader.marking.programs.cases import Case, Draw, Group, Method, read_groups
from grader.marking.programs.reports import Outcome
from grader.marking.programs.source import is_notebook, missing, runnable
from grader.marking.programs.values import Comparison, as_result, native, plain
from grader.marking.tolerance import Tolerance
from grader.sandbox.python.limits import MEMORY

EXAMPLES = 3  # drawn, if the author lists none
MAX_EXTRA_DRAWS = 500  # in search of a case on which a mistake shows


class Code(Kind[str]):
    name = "code"
    marked_by = Marker.JOB
    max_length = 100_000
    has_tolerance = True
    needs = ("key", "accept", "input_names")
    usual_tolerance = Tolerance(Fraction(1, 10**9), Fraction(1, 10**12), None)
    fields: ClassVar[Mapping[str, Field]] = {
        "function": Field(Syntax.VERBATIM, required=True, help="The function's name."),
        "inputs": Field(
            Syntax.INPUTS, required=True, help="Expressions, drawn afresh for each case."
        ),
        "arguments": Field(Syntax.VERBATIM, help="The inputs that are passed, in order."),
        "model": Field(Syntax.VERBATIM, required=True, help="Source code, shown as the solution."),
        "starter": Field(Syntax.VERBATIM, help="The code that the box starts with."),
        "examples": Field(Syntax.CASES, help="The cases that students see."),
        "edge_cases": Field(Syntax.CASES, help="Cases that are always tried."),
        "groups": Field(Syntax.GROUPS, help="Groups of cases, each with its share."),
        "cases": Field(Syntax.EXPRESSION, help="How many cases each group draws."),
        "seconds": Field(Syntax.EXPRESSION, help="The time for all the cases of a group."),
    }

    def __init__(
        self, options: Iterable[object] = (), tolerance: Tolerance | None = None, **fields: Any
    ) -> None:
        super().__init__(options, tolerance)
        for name in ("function", "model", "starter"):
            if not isinstance(fields.get(name, ""), str):
                raise BadPart(f"`{name}` is text; write source code on indented lines after |")
        self.function: str = fields["function"]
        if not self.function.isidentifier() or keyword.iskeyword(self.function):
            raise BadPart("`function` is the function's name alone, such as posterior")
        inputs = fields["input_names"]
        self.arguments: Sequence[str] = fields.get("arguments", inputs)
        if not isinstance(self.arguments, list) or any(a not in inputs for a in self.arguments):
            raise BadPart(f"`arguments` lists some of the inputs: [{', '.join(inputs)}]")
        self.model: str = fields["model"]
        self.starter: str = fields.get("starter", f"def {self.signature}:\n    ...\n")
        self.groups = read_groups(fields)
        self._example_draws: Sequence[Draw] = fields.get("examples", [])
        self._key: Method = fields["key"]
        self._accept: Callable[[Any, Any], bool] | None = fields["accept"]
        self._same = Comparison(self.tolerance).same

    # How it is shown.

    @property
    def signature(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"

    @property
    def rule(self) -> str:
        return f"Write Python that defines {self.signature}."

    @property
    def advice(self) -> str:
        return ""

    @property
    def details(self) -> str:
        total = sum(group.weight for group in self.groups)
        groups = [
            f"{group.cases + len(group.edge_cases)} {group.name or 'hidden'} cases"
            + f" in {group.seconds:g} s"
            + f" ({group.weight / total:.0%} of the credit)" * (len(self.groups) > 1)
            for group in self.groups
        ]
        return (
            f"Your function must pass {' and '.join(groups)}. Numbers must be right to a relative"
            f" error of {float(self.tolerance.relative):g}, or an absolute one of"
            f" {float(self.tolerance.absolute):g}. You may import the standard library and numpy,"
            f" and use {MEMORY // 2**20} MB of memory, but no files, network or other processes."
        )

    @property
    def listing(self) -> list[str]:
        return self._shown_examples.split("\n")

    def widget(self) -> dict[str, Any]:
        return {"runs_code": True, "starter": self.starter, "examples": self._shown_examples}

    @lazy
    def _shown_examples(self) -> str:
        return "\n".join(reports.example(self.function, case) for case in self._examples)

    @lazy
    def _examples(self) -> list[Case]:
        random = Random("examples")
        draws = self._example_draws or [self.groups[0].draw] * EXAMPLES
        return [self._case(draw, random) for draw in draws]

    # The key is a function of the inputs, and what a student would type for it is the model.

    def convert(self, value: Any) -> Any:
        return value

    def spell(self, value: Any) -> str:
        return self.model

    def parse(self, text: str) -> tuple[str, str]:
        source = runnable(text, self.function)
        if source.split() == self.starter.split():
            raise Unreadable("This is still the starter code.")
        return source, ""

    def could_pass(self, mistake: Any, key: Any) -> bool:
        return False  # the cases are drawn so that each mistake fails on one

    def convert_mistake(self, value: Any) -> Any:
        raise BadPart("a wrong method has no source code")

    # How it is marked.

    def mark_slowly(self, text: str, key: Any, mistakes: Mapping[str, Any], seed: int) -> Mark:
        """Raises the sandbox's `Unconfined` or `Interrupted`."""
        try:
            source = self.read(text)
        except Unreadable as error:
            return Mark(Verdict.UNREADABLE, NO_CREDIT, feedback=str(error))
        # The source is part of the seed, so to add an answer to a table is to get other cases.
        drawn = self._hidden_cases(Random(f"{seed} {source}"), mistakes.values())
        outcomes: list[Outcome] = []
        for group, cases in zip(self.groups, drawn, strict=True):
            outcomes.append(self._run(source, group, sorted(cases, key=lambda case: case.size)))
            if not outcomes[0].has_loaded:
                break
        if outcomes[0].run.is_missing:
            return Mark(Verdict.UNREADABLE, NO_CREDIT, feedback=missing(self.function))
        failed = [outcome for outcome in outcomes if not outcome.has_passed]
        if not failed:
            return Mark(Verdict.CORRECT, FULL_CREDIT)
        earned = sum(outcome.group.weight for outcome in outcomes if outcome.has_passed)
        score = Fraction(earned, sum(group.weight for group in self.groups))
        mistake = next((id for id in mistakes if self._explains(mistakes[id], failed[0])), None)
        return Mark(Verdict.INCORRECT, score, "", reports.failure(self.function, outcomes), mistake)

    def run_examples(self, text: str) -> str:
        try:
            outcome = self._run(self.read(text), self.groups[0], self._examples)
        except Unreadable as error:
            return str(error)
        if outcome.run.is_missing:
            return missing(self.function)
        return reports.examples(self.function, outcome)

    def exposed(self, mistakes: Mapping[str, Any], seed: int) -> list[str]:
        drawn = self._hidden_cases(Random(seed), mistakes.values())
        cases = [case for group in drawn for case in group]
        return [id for id in mistakes if any(self._exposes(case, mistakes[id]) for case in cases)]

    def _case(self, draw: Draw, random: Random) -> Case:
        return Case(draw(random), self.arguments, self._key)

    def _hidden_cases(self, random: Random, mistakes: Iterable[Method]) -> list[list[Case]]:
        """The cases of each group. The first gets one more for any mistake that would pass."""
        drawn = [
            [self._case(draw, random) for draw in [*group.edge_cases, *[group.draw] * group.cases]]
            for group in self.groups
        ]
        for mistake in mistakes:
            if not any(self._exposes(case, mistake) for cases in drawn for case in cases):
                extra = (self._case(self.groups[0].draw, random) for _ in range(MAX_EXTRA_DRAWS))
                drawn[0] += next(([case] for case in extra if self._exposes(case, mistake)), [])
        return drawn

    def _exposes(self, case: Case, mistake: Method) -> bool:
        wrong = case.result_of(mistake)
        return wrong is not None and not self._is_right(as_result(plain(wrong)), case)

    def _run(self, source: str, group: Group, cases: Sequence[Case]) -> Outcome:
        from grader.sandbox.python.running import run_function  # late: most commands run no code

        inputs = [case.arguments for case in cases]
        run = run_function(
            source, self.function, inputs, group.seconds, is_notebook=is_notebook(source)
        )
        failed = [
            position
            for position, step in enumerate(run.calls)
            if not (step.has_returned and self._is_right(step.value, cases[position]))
        ]
        return Outcome(group, cases, run, failed)

    def _is_right(self, result: Any, case: Case) -> bool:
        if self._same(result, case.expected):
            return True
        try:
            return self._accept is not None and self._accept(case.inputs, native(result))
        except TypeError:
            return False

    def _explains(self, mistake: Method, outcome: Outcome) -> bool:
        """Whether the function gave what the mistake gives, wherever that applies."""
        steps = {n: step for n, step in enumerate(outcome.run.calls) if step.has_returned}
        explained = False
        for position, step in steps.items():
            if (wrong := outcome.cases[position].result_of(mistake)) is not None:
                if not self._same(step.value, wrong):
                    return False
                explained = explained or position in outcome.failed
        # A few results among many errors could agree by chance.
        return explained and 2 * len(steps) > len(outcome.cases)
