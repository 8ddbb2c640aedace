"""Turn an expression into a tree of closures. Only the syntax handled here exists in specs."""

import ast
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from grader.problems.errors import Fault
from grader.problems.language import members
from grader.problems.language.budget import spend
from grader.problems.language.operators import ARITHMETIC, COMPARISONS, UNARY, index, is_true
from grader.problems.language.scopes import Code, Loop, Names, Turn, comprehend
from grader.problems.language.syntax import check_arguments, exact_decimal, offset_of, parse, refuse
from grader.problems.language.values import Set, admit, items_of
from grader.problems.language.writing import formatted, join
from grader.quoting import did_you_mean

MAX_NESTING = 60

Functions = Mapping[str, Callable[..., Any]]

# A param or a part may take any of these names for itself.
CONSTANTS = {"yes": True, "no": False, "true": True, "false": False, "pi": math.pi, "inf": math.inf}
_IN_PYTHON = {"randint": "between", "uniform": "between", "choice": "pick", "str": "text"}


@dataclass(frozen=True, slots=True)
class Compiled:
    run: Code
    names: frozenset[str]  # what it reads
    calls: tuple[str, ...]  # the outermost first
    size: int


def compile_expression(
    source: str, known: Collection[str], functions: Functions, constants: Names = CONSTANTS
) -> Compiled:
    """Values and functions are named apart, so a part called `posterior` can call `posterior`."""
    tree, lines = parse(source)
    compiler = _Compiler(lines, known, functions, constants)
    run = compiler.code(tree)
    return Compiled(run, frozenset(compiler.names), tuple(compiler.calls), compiler.size)


def _in_turn(codes: list[Code]) -> Callable[[Names], list[Any]]:
    """Most calls have few arguments, and a loop over those costs more than they do."""
    match codes:
        case [a]:
            return lambda names: [a(names)]
        case [a, b]:
            return lambda names: [a(names), b(names)]
        case [a, b, c]:
            return lambda names: [a(names), b(names), c(names)]
    return lambda names: [code(names) for code in codes]


class Unknown(Fault):
    def __init__(self, name: str, known: Collection[str]) -> None:
        super().__init__(f"unknown name {name!r}{did_you_mean(name, known)}")
        self.name = name


class _Compiler:
    def __init__(
        self, lines: list[bytes], known: Collection[str], functions: Functions, constants: Names
    ) -> None:
        self.lines, self.known, self.functions = lines, known, functions
        self.constants = constants
        self.names: set[str] = set()
        self.calls: list[str] = []
        self.variables: list[str] = []
        self.size = self.depth = 0

    def code(self, node: ast.AST) -> Code:
        self.size += 1
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Fault(f"an expression may be nested {MAX_NESTING} levels deep")
        try:
            build = getattr(self, "on_" + type(node).__name__, None) or refuse(node)
            code: Code = build(node)
        except Fault as fault:
            if fault.offset is None and hasattr(node, "col_offset"):
                fault.offset = offset_of(self.lines, getattr(node, "lineno", 1), node.col_offset)
            raise
        self.depth -= 1
        return code

    def on_Constant(self, node: ast.Constant) -> Code:
        value: object = node.value
        if isinstance(value, float):
            value = exact_decimal(node, self.lines)
        elif value is not None and not isinstance(value, int | str):
            refuse(node)
        value = admit(value)
        return lambda names: value

    def on_Name(self, node: ast.Name) -> Code:
        name = node.id
        if name not in self.variables:
            if name not in self.known:
                return self._constant(name)
            self.names.add(name)
        return itemgetter(name)

    def _constant(self, name: str) -> Code:
        value = self.constants.get(name)
        if value is None:
            raise Unknown(name, [*self.known, *self.variables, *self.constants])
        return lambda names: value

    def on_BinOp(self, node: ast.BinOp) -> Code:
        apply = ARITHMETIC.get(type(node.op)) or refuse(node.op)
        left, right = self.code(node.left), self.code(node.right)
        return lambda names: apply(left(names), right(names))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Code:
        apply, operand = UNARY.get(type(node.op)) or refuse(node.op), self.code(node.operand)
        return lambda names: apply(operand(names))

    def on_BoolOp(self, node: ast.BoolOp) -> Code:
        operands, decisive = [self.code(v) for v in node.values], isinstance(node.op, ast.Or)

        def run(names: Names) -> Any:
            for operand in operands:
                if is_true(value := operand(names)) == decisive:
                    break
            return value

        return run

    def on_Compare(self, node: ast.Compare) -> Code:
        first = self.code(node.left)
        pairs = zip(node.ops, node.comparators, strict=True)
        links = [(COMPARISONS[type(op)], self.code(operand)) for op, operand in pairs]

        def run(names: Names) -> bool:
            left = first(names)
            for holds, operand in links:
                spend()
                if not holds(left, left := operand(names)):
                    return False
            return True

        return run

    def on_IfExp(self, node: ast.IfExp) -> Code:
        test, then, otherwise = self.code(node.test), self.code(node.body), self.code(node.orelse)
        return lambda names: then(names) if is_true(test(names)) else otherwise(names)

    def on_List(self, node: ast.List) -> Code:
        items = self._items(node.elts)
        return lambda names: admit(items(names))

    def on_Tuple(self, node: ast.Tuple) -> Code:
        items = self._items(node.elts)
        return lambda names: admit(tuple(items(names)))

    def on_Set(self, node: ast.Set) -> Code:
        items = self._items(node.elts)
        return lambda names: admit(Set(items_of(items(names))))

    def _items(self, nodes: list[ast.expr]) -> Callable[[Names], list[Any]]:
        if not any(isinstance(node, ast.Starred) for node in nodes):
            return _in_turn([self.code(node) for node in nodes])
        codes = [
            (True, self.code(node.value))
            if isinstance(node, ast.Starred)
            else (False, self.code(node))
            for node in nodes
        ]

        def run(names: Names) -> list[Any]:
            items: list[Any] = []
            for starred, code in codes:
                items += items_of(code(names)) if starred else [code(names)]
            return items

        return run

    def on_Dict(self, node: ast.Dict) -> Code:
        if None in node.keys:
            raise Fault("join dicts with |, not **")
        keys, values = self._items(list(filter(None, node.keys))), self._items(node.values)
        return lambda names: admit(dict(zip(keys(names), values(names), strict=True)))

    def on_Subscript(self, node: ast.Subscript) -> Code:
        value, key = self.code(node.value), self.code(node.slice)
        return lambda names: index(value(names), key(names))

    def on_Slice(self, node: ast.Slice) -> Code:
        ends = [self.code(end or ast.Constant(None)) for end in (node.lower, node.upper, node.step)]
        return lambda names: slice(*[end(names) for end in ends])

    def on_Attribute(self, node: ast.Attribute) -> Code:
        value, name = self.code(node.value), members.public(node.attr)
        return lambda names: members.field(value(names), name)

    def on_Call(self, node: ast.Call) -> Code:
        function, arguments = self._callee(node), self._items(node.args)
        if any(keyword.arg is None for keyword in node.keywords):
            raise Fault("** is not allowed in a call")
        keywords = [(str(keyword.arg), self.code(keyword.value)) for keyword in node.keywords]
        if not keywords:
            return lambda names: admit(function(names)(*arguments(names)))
        return lambda names: admit(
            function(names)(*arguments(names), **{word: code(names) for word, code in keywords})
        )

    def _callee(self, node: ast.Call) -> Code:
        if isinstance(node.func, ast.Attribute):
            owner, name = self.code(node.func.value), members.public(node.func.attr)
            return lambda names: members.method(owner(names), name)
        if not isinstance(node.func, ast.Name):
            raise Fault("only a helper can be called; is a * missing before the bracket?")
        name = node.func.id
        if name not in self.functions:
            raise Fault(self._why_not_callable(name))
        function = self.functions[name]
        check_arguments(name, function, node)
        self.calls.append(name)
        return lambda names: function

    def _why_not_callable(self, name: str) -> str:
        if name in self.known:
            return f"{name!r} is not a function; is a * missing before the bracket?"
        if name in _IN_PYTHON:
            return f"unknown function {name!r}; did you mean {_IN_PYTHON[name]!r}?"
        return f"unknown function {name!r}{did_you_mean(name, self.functions)}"

    def on_JoinedStr(self, node: ast.JoinedStr) -> Code:
        pieces = self._items(node.values)
        return lambda names: admit(join("", pieces(names)))

    def on_FormattedValue(self, node: ast.FormattedValue) -> Code:
        if node.conversion != -1:
            raise Fault("!r, !s, !a and = are not allowed in an f-string")
        value, style = self.code(node.value), self.code(node.format_spec or ast.Constant(""))
        return lambda names: formatted(value(names), style(names))

    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Code:
        items = self._comprehension(node.elt, node.generators)
        return lambda names: admit(items(names))

    on_GeneratorExp = on_ListComp

    def on_SetComp(self, node: ast.SetComp) -> Code:
        items = self._comprehension(node.elt, node.generators)
        return lambda names: admit(Set(items_of(admit(items(names)))))

    def on_DictComp(self, node: ast.DictComp) -> Code:
        pairs = self._comprehension(ast.Tuple([node.key, node.value]), node.generators)
        return lambda names: admit(dict(items_of(admit(pairs(names)))))

    def _comprehension(
        self, item: ast.expr, clauses: list[ast.comprehension]
    ) -> Callable[[Names], Iterator[Any]]:
        outer, size = list(self.variables), self.size
        loops = [self._loop(clause) for clause in clauses]
        element = self.code(item)
        self.variables, cost = outer, self.size - size
        return lambda names: comprehend(element, loops, Turn(names), cost)

    def _loop(self, clause: ast.comprehension) -> Loop:
        source = self.code(clause.iter)
        for node in ast.walk(clause.target):
            if isinstance(node, ast.Name):
                self.variables.append(node.id)
            elif clause.is_async or not isinstance(node, ast.Tuple | ast.List | ast.Store):
                raise Fault("only names may follow `for`")
        return Loop(source, clause.target, [self.code(test) for test in clause.ifs])
