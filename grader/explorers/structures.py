"""Chain, fork and collider, with and without evidence: by the graph, and by the numbers."""

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import (
    NEXT_OBSERVATION,
    Choice,
    Line,
    Slider,
    observation,
    probabilities,
)
from grader.rendering import Figure, Output, cpt_table, dag, horizontal_bars, rounded

STRUCTURES = {
    "chain": "Chain, X → Y → Z",
    "fork": "Fork, X ← Y → Z",
    "collider": "Collider, X → Y ← Z",
    "descendant": "Collider with a child, Y → W",
}
ARROWS = {
    "chain": [("X", "Y"), ("Y", "Z")],
    "fork": [("Y", "X"), ("Y", "Z")],
    "collider": [("X", "Y"), ("Z", "Y")],
    "descendant": [("X", "Y"), ("Z", "Y"), ("Y", "W")],
}


def network(state: State) -> reference.Network:
    """A table that is left empty is filled in from the two sliders."""
    graph, strength = reference.DAG(ARROWS[state["structure"]]), state["strength"]
    tables = {}
    for node in graph.nodes:
        parents = graph.parents(node)
        rows = 2 ** len(parents)
        usual = [1 - strength, *[strength] * (rows - 1)] if parents else [state["prior"]]
        trues = state.values.get(f"{node.lower()}_table") or usual
        if len(trues) != rows:
            raise InputError(
                f"The table for {node} does not fit this structure. Under “Change the tables”, "
                f"give it {rows} {'numbers' if parents else 'number'} or leave it empty."
            )
        tables[node] = (parents, trues)
    return reference.binary_network(tables)


def show(state: State) -> Result:
    net = network(state)
    node, seen = "W" if state["structure"] == "descendant" else "Y", state["evidence"]
    evidence = {} if seen == "unobserved" else {node: seen == "true"}
    [path] = reference.paths(net.edges, "X", "Z", list(evidence))
    graph = dag(
        net.edges,
        given=list(evidence),
        query=["X", "Z"],
        path=path.nodes if path.active else (),
        captions={node: seen},
        links={node: state.link(evidence=NEXT_OBSERVATION[seen])},
    )
    verdict = "active" if path.active else "blocked"
    why = say("The path is **@**: @. Click @ to change the evidence.", verdict, path.reason, node)
    condition = f"given {node} = {seen}" if evidence else "with no evidence"
    if path.active:
        headline = say("X **can tell you** about Z, @.", condition)
    else:
        headline = say("X and Z are **independent**, @.", condition)
    sections: dict[str, list[Output]] = {
        "By the graph": [graph, why],
        "By the numbers": numbers(net, evidence, path.active),
        "The tables": [table_of(net, each) for each in net.tables],
    }
    return Result(headline, sections)


def numbers(net: reference.Network, evidence: dict[str, bool], active: bool) -> list[Output]:
    rest = "".join(f", {'' if value else 'not '}{node}" for node, value in evidence.items())
    cases = {f"P(Z | X{rest})": {"X": True}, f"P(Z | not X{rest})": {"X": False}}
    if not all(net.probability(case | evidence) for case in cases.values()):
        return [
            say("With these numbers, one value of X is impossible: there is nothing to compare.")
        ]
    beliefs = {label: net.posterior("Z", case | evidence)[True] for label, case in cases.items()}
    if len(set(beliefs.values())) > 1:
        lesson = "The bars differ: learning X changes your belief in Z."
    elif active:
        lesson = "The bars agree, though the path is active. A graph can only promise independence."
    else:
        lesson = "The bars agree, and would for any numbers: learning X changes nothing about Z."
    return [horizontal_bars(beliefs, top=1, notes=[*map(rounded, beliefs.values())]), say(lesson)]


def table_of(net: reference.Network, name: str) -> Figure:
    node = net.tables[name]
    parents = {parent: [False, True] for parent in node.parents}
    return cpt_table(name, [True], parents, [[row[True]] for row in node.rows])


def table_field(node: str) -> Line:
    hint = "P(true) for each row, from false parents to true ones. Empty follows the sliders."
    reader = probabilities(1, 4, optional=True)
    return Line(f"{node.lower()}_table", f"Table for {node}", "", reader, hint=hint, folded=True)


EXPLORER = Explorer(
    title="Chain, fork and collider",
    summary="Evidence in the middle blocks a chain and a fork, but opens a collider.",
    topics=["independence"],
    fields=[
        Choice("structure", "Structure", "chain", STRUCTURES),
        observation("evidence", "Evidence on Y (or on its child W)"),
        Slider("prior", "P(true) for a node with no parent", "0.3"),
        Slider(
            "strength",
            "Strength of the arrows",
            "0.9",
            hint="P(true) if a parent is true, and P(false) if none is.",
        ),
        *map(table_field, "XYZ"),
    ],
    show=show,
    examples={
        "A common cause, once known": {"structure": "fork", "evidence": "true"},
        "Explaining away": {"structure": "collider", "evidence": "true"},
        "A collider opened from below": {"structure": "descendant", "evidence": "true"},
        "An active path that carries nothing": {"strength": "0.5"},
    },
)
