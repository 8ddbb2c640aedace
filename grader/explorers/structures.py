"""Chain, fork and collider, with and without evidence: by the graph, and by the numbers."""

from fractions import Fraction

import reference
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import NEXT_OBSERVATION, Choice, Slider, observation
from grader.rendering import Figure, Output, cpt_table, dag, horizontal_bars, rounded

STRUCTURES = {
    "chain": "Chain, X → Y → Z",
    "fork": "Fork, X ← Y → Z",
    "collider": "Collider, X → Y ← Z",
    "descendant": "Collider with a child, Y → W",
}


def network(structure: str, prior: Fraction, strength: Fraction) -> reference.Network:
    follows = [reference.complement(strength), strength]
    either = [*follows, strength, strength]
    if structure == "chain":
        return reference.chain_network(prior, follows, follows)
    if structure == "fork":
        return reference.fork_network(prior, follows, follows)
    if structure == "collider":
        return reference.collider_network(prior, prior, either)
    tables = {"X": prior, "Z": prior, "Y": (["X", "Z"], either), "W": (["Y"], follows)}
    return reference.binary_network(tables)


def show(state: State) -> Result:
    net = network(state["structure"], state["prior"], state["strength"])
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
    ],
    show=show,
    examples={
        "A common cause, once known": {"structure": "fork", "evidence": "true"},
        "Explaining away": {"structure": "collider", "evidence": "true"},
        "A collider opened from below": {"structure": "descendant", "evidence": "true"},
        "An active path that carries nothing": {"strength": "0.5"},
    },
)
