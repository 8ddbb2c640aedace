"""Graphs, sets and comparisons whose names are the student's own.

The marker's readers need to be told which names there are, so those are found first.
"""

import re

import reference
from grader.errors import InputError
from grader.marking import KINDS, Unreadable
from grader.marking.reading.names import Names, unexpected
from grader.marking.reading.text import tidy

Comparison = tuple[str, str, str]

MAX_NAME, MAX_NODES, MAX_ARROWS, MAX_PROPOSITIONS = 30, 20, 40, 10
SIGNS = {">": "≻", "<": "≺", "=": "~", "~": "~"}

_WORD = r"(?!(?:and|to|causes|none)\b)[^\W_][\w']*"
_PHRASE = re.compile(rf"(?<![\w']){_WORD}(?:[ -]{_WORD})*", re.IGNORECASE)
_LETTERS = re.compile(r"\w\d*'?(?:[ -]\w\d*'?)*")
_LINK = "[→←<>=~]"


def names_in(text: str, most: int) -> list[str]:
    """Each name in tidy text, as it is first spelled. Several words can be one name.

    >>> names_in("Rain → Wet grass, A → B b → C", most=9)
    ['Rain', 'Wet grass', 'A', 'B', 'C']
    """
    phrases, names = _PHRASE.findall(text), dict[str, str]()
    for phrase in phrases:
        if _LETTERS.fullmatch(phrase):
            found = re.split("[ -]", phrase)
        else:
            _refuse_if_unclear(phrase, text)
            found = [phrase]
        for name in found:
            names.setdefault(name.casefold(), name)
    if len(names) > most or any(len(name) > MAX_NAME for name in names):
        raise InputError(f"Use at most {most} names, of up to {MAX_NAME} characters.")
    return list(names.values())


def _refuse_if_unclear(phrase: str, text: str) -> None:
    """In "Rain → Wet Fire → Smoke", a comma may be missing."""
    between_links = rf"{_LINK} ?{re.escape(phrase)} ?{_LINK}"
    if " " in phrase and text.count(phrase) == 1 and re.search(between_links, text):
        joined = phrase.replace(" ", "_")
        raise Unreadable(f"Is “{phrase}” one name or two? Add a comma, or write {joined}.")


def _with_signs(text: str, sign: str) -> str:
    """Tidy text. A spec sends a list of pairs as "A, B; B, C", and a sign as an item of a list."""
    text = re.sub(rf", ({_LINK}),", r" \1", tidy(text))
    if re.fullmatch(r"[\w' -]+,[\w' -]+(;[\w' -]+,[\w' -]+)*", text):
        return text.replace(",", sign)
    return text


def read_graph(text: str) -> reference.DAG:
    text = _with_signs(text, " → ")
    nodes = names_in(text, MAX_NODES)
    edges, _ = KINDS["graph"](nodes).parse(text)
    if not edges or len(edges) > MAX_ARROWS:
        raise InputError(f"Use 1 to {MAX_ARROWS} arrows.")
    try:
        return reference.DAG(sorted(edges, key=lambda edge: [*map(nodes.index, edge)]), nodes)
    except reference.CyclicGraph as error:
        raise InputError(f"This is not a DAG, since {error}.") from None


def read_nodes(text: str, graph: reference.DAG) -> list[str]:
    if not text.strip():
        return []
    try:
        chosen, _ = KINDS["set"](graph.nodes).parse(text)
    except Unreadable as error:
        raise InputError(f"{error} The nodes are {', '.join(graph.nodes)}.") from None
    return [node for node in graph.nodes if node in chosen]


def read_comparisons(text: str) -> list[Comparison]:
    """
    >>> read_comparisons("A > b = C, D < B")
    [('A', '≻', 'b'), ('b', '~', 'C'), ('D', '≺', 'b')]
    """
    text = _with_signs(text, " > ")
    tokens = Names(names_in(text, MAX_PROPOSITIONS)).scan(text)
    for token in tokens:
        if token.sign and token.sign not in (*SIGNS, ",", ";", "and"):
            raise unexpected(token)
    shape = "".join("n" if each.name else ">" if each.sign in SIGNS else "," for each in tokens)
    if not re.fullmatch(r"(,*n(>n)+)+,*", shape):
        raise InputError("Compare each proposition with another, as in A > B.")
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    found = [(a.name, SIGNS[link.sign], b.name) for a, link, b in triples if link.sign in SIGNS]
    return list(dict.fromkeys(found))
