"""Compile the fields that a kind adds to its parts, each in the syntax that the kind declares."""

import keyword
from typing import Any

from grader.marking import Kind, Syntax
from grader.problems.compiling import Compiler
from grader.problems.document import Path
from grader.problems.exercise import Inputs
from grader.problems.schema import MAX_LISTED, NAME, written_part
from grader.quoting import did_you_mean

_GROUP_FIELDS = ("weight", "cases", "seconds", "inputs", "edge_cases")


class KindFields:
    def __init__(self, compiler: Compiler, params: list[str]) -> None:
        self.compiler, self.document, self.params = compiler, compiler.document, params

    def of_part(self, id: str, kind: type[Kind[Any]]) -> dict[str, Any]:
        written, compiled = written_part(self.document, id), dict[str, Any]()
        for name, field in kind.fields.items():
            path = ("parts", id, name)
            if written.get(name, "") == "":
                if field.required:
                    raise self.document.place(path).error("this field is required")
            elif field.syntax is Syntax.CASES:
                compiled[name] = self.cases(path, written[name], compiled["inputs"])
            elif field.syntax is Syntax.GROUPS:
                compiled[name] = self.groups(path, written[name], compiled["inputs"])
            else:
                compiled[name] = self.field(path, written[name], field.syntax)
        return compiled

    def field(self, path: Path, value: Any, syntax: Syntax) -> Any:
        if syntax is Syntax.VERBATIM:
            return value
        if syntax is Syntax.EXPRESSION:
            return self.compiler.expression(path, value, self.params)
        if syntax is Syntax.INPUTS:
            return self.inputs(path, value)
        self.compiler.check_items(path, value)
        if isinstance(value, dict):
            return {key: self.field((*path, key), value[key], syntax) for key in value}
        if isinstance(value, list):
            return [self.field((*path, n), item, syntax) for n, item in enumerate(value)]
        if syntax is Syntax.MARKDOWN:
            return self.compiler.prose(path, self.params)
        return self.compiler.filled(path, self.params)

    def inputs(self, path: Path, written: Any, usual: Inputs | None = None) -> Inputs:
        """Like params, each may be random and may use those above it. They may replace `usual`."""
        if not isinstance(written, dict):
            raise self.document.place(path).error("expected lines of the form `name: expression`")
        parts = self.compiler.fields.parts
        for name in written:
            if not NAME.fullmatch(name) or keyword.iskeyword(name) or name in parts:
                raise self.document.place((*path, name)).error("choose another name")
            if usual and name not in usual:
                advice = did_you_mean(name, usual)
                raise self.document.place((*path, name)).error(f"this is not an input{advice}")
        self.compiler.random_in.append(path)
        inputs, names = Inputs(usual or {}), list(usual or written)
        for name, value in written.items():
            known = [*self.params, *names[: names.index(name)]]
            inputs[name] = self.compiler.expression((*path, name), value, known)
        return inputs

    def cases(self, path: Path, written: Any, usual: Inputs) -> list[Inputs]:
        if not isinstance(written, list) or len(written) > MAX_LISTED:
            expected = f"expected up to {MAX_LISTED} cases, each on its own line after `- `"
            raise self.document.place(path).error(expected)
        return [self.inputs((*path, n), case, usual) for n, case in enumerate(written)]

    def groups(self, path: Path, written: Any, usual: Inputs) -> dict[str, dict[str, Any]]:
        if not isinstance(written, dict) or not all(isinstance(g, dict) for g in written.values()):
            raise self.document.place(path).error("expected names, each with its fields under it")
        return {name: self.group((*path, name), group, usual) for name, group in written.items()}

    def group(self, path: Path, written: dict[str, Any], usual: Inputs) -> dict[str, Any]:
        inputs = self.inputs((*path, "inputs"), written.get("inputs", {}), usual)
        group: dict[str, Any] = {"inputs": inputs}
        for name, value in written.items():
            if name not in _GROUP_FIELDS:
                advice = did_you_mean(name, _GROUP_FIELDS) or f"; use {', '.join(_GROUP_FIELDS)}"
                raise self.document.place((*path, name)).error(f"unknown field{advice}")
            if name == "edge_cases":
                group[name] = self.cases((*path, name), value, inputs)
            elif name != "inputs":
                group[name] = self.compiler.expression((*path, name), value, self.params)
        return group
