"""The satellite: observe any nodes, and see every posterior and the chain-rule product."""

from itertools import product

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import (
    NEXT_OBSERVATION,
    Choice,
    Line,
    listed,
    observation,
    probabilities,
)
from grader.rendering import (
    Cell,
    Output,
    dag,
    equals,
    horizontal_bars,
    rounded,
    table,
)

Assignment = dict[str, bool]

TEXTBOOK = reference.satellite()
NAMES = {
    "B": "battery failure",
    "S": "solar panel failure",
    "E": "electrical failure",
    "D": "trajectory deviation",
    "C": "communication loss",
}
TABLES = {  # node -> its field, its label, and what its numbers are for
    "B": ("battery", "P(B)", ""),
    "S": ("solar", "P(S)", ""),
    "E": ("electrical", "P(E | B, S)", "Given neither, only S, only B, and both."),
    "D": ("deviation", "P(D | E)", "Given not E, and given E. Empty leaves the node out."),
    "C": ("loss", "P(C | E)", "Given not E, and given E. Empty leaves the node out."),
}
TERMS_SHOWN = 8


def show(state: State) -> Result:
    tables = {node: state[field] for node, (field, *_) in TABLES.items() if state[field]}
    net = reference.binary_network({n: (TEXTBOOK.parents(n), trues) for n, trues in tables.items()})
    evidence = {node: state[node] == "true" for node in NAMES if state[node] != "unobserved"}
    if absent := [
        node for node in NAMES if node in (*evidence, state["ask"]) and node not in tables
    ]:
        raise InputError(f"{absent[0]} is left out of the network. Give it a table to bring it in.")
    actions = {"Clear the evidence": state.link(**dict.fromkeys(NAMES, "unobserved"))}
    likelihood = net.probability(evidence)
    hidden = [node for node in tables if node not in evidence] if likelihood else []
    beliefs = {node: net.posterior(node, evidence)[True] for node in hidden}
    shown = {node: state[node] for node in NAMES} | {n: rounded(p) for n, p in beliefs.items()}
    graph = dag(
        net.edges,
        given=list(evidence),
        captions={node: f"{NAMES[node]}\n{shown[node]}" for node in tables},
        links={node: state.link(**{node: NEXT_OBSERVATION[state[node]]}) for node in tables},
    )
    sections: dict[str, list[Output]] = {
        "The network": [graph, say("Click a node to make it true, false, or unobserved again.")]
    }
    if not likelihood:
        headline = say("This evidence has probability 0, so nothing can be inferred from it.")
        return Result(headline, sections, actions, failed=True)
    if beliefs:
        bars = {f"{node}: {NAMES[node]}": p for node, p in beliefs.items()}
        notes = [
            f"{rounded(p)} (prior {rounded(net.posterior(node)[True])})" if evidence else rounded(p)
            for node, p in beliefs.items()
        ]
        sections["Probability of being true"] = [horizontal_bars(bars, notes=notes, top=1)]
    sections["The chain rule"] = chain_rule(net, evidence, hidden)
    if not hidden:
        return Result(say("$P(@) @$", literals(evidence), equals(likelihood)), sections, actions)
    given = rf" \mid {literals(evidence)}" if evidence else ""
    asked = [state["ask"]] if state["ask"] in beliefs else hidden[:2]
    claims = ", ".join(f"$P({node}{given}) {equals(beliefs[node])}$" for node in asked)
    return Result(say("@", claims), sections, actions)


def chain_rule(net: reference.Network, evidence: Assignment, hidden: list[str]) -> list[Output]:
    guesses = product([False, True], repeat=len(hidden))
    worlds = [evidence | dict(zip(hidden, guess, strict=True)) for guess in guesses]
    terms = sorted(((net.probability(w), w) for w in worlds), key=lambda term: -term[0])
    p, likeliest = terms[0]
    factors = (
        rf"P({literals({node: likeliest[node]})}"
        + (rf" \mid {literals({each: likeliest[each] for each in parents})})" if parents else ")")
        for node, parents in ((node, net.parents(node)) for node in net.nodes)
    )
    numbers = [
        net.probability({node: likeliest[node]}, {up: likeliest[up] for up in net.parents(node)})
        for node in net.nodes
    ]
    formula = say(
        "$$P(@) = @ = " + r" \times ".join("@" * len(numbers)) + " @$$",
        *(literals(likeliest), r"\,".join(factors), *numbers, equals(p)),
    )
    if not hidden:
        return [say("A full assignment takes one number from each node's table."), formula]
    rows: list[list[Cell]] = [[f"${literals(world)}$", p] for p, world in terms[:TERMS_SHOWN]]
    if rest := terms[TERMS_SHOWN:]:
        rows.append([f"the other {len(rest)}", sum(p for p, _ in rest)])
    rows.append(
        [f"Sum, $P({literals(evidence)})$" if evidence else "Sum", net.probability(evidence)]
    )
    return [
        say("Of the @ full assignments that fit the evidence, the most probable is:", len(terms)),
        formula,
        say("A node's posterior is the share of the sum that comes from rows in which it is true."),
        table(["Assignment", "Product"], rows, labels=0, digits=4),
    ]


def literals(assignment: Assignment) -> str:
    return ", ".join(n if assignment[n] else rf"\neg {n}" for n in NAMES if n in assignment)


def table_field(node: str) -> Line:
    (name, label, hint), trues = TABLES[node], [row[True] for row in TEXTBOOK.tables[node].rows]
    reader = probabilities(len(trues), len(trues), optional=not TEXTBOOK.children(node))
    return Line(name, label, listed(trues), reader, hint=hint, folded=True)


EXPLORER = Explorer(
    title="The satellite",
    summary="Observe parts of a Bayesian network, and watch belief flow to the rest.",
    topics=["inference", "networks"],
    fields=[
        *(observation(node, f"{node}: {name}") for node, name in NAMES.items()),
        Choice("ask", "Ask about", "any", {each: each for each in ("any", *NAMES)}),
        *map(table_field, NAMES),
    ],
    show=show,
    examples={
        "Off course and out of touch": {"D": "true", "C": "true"},
        "An electrical failure casts suspicion on the battery": {"E": "true"},
        "A failed solar panel explains it away": {"E": "true", "S": "true"},
        "A full assignment": {"B": "false", "S": "false", "E": "false", "D": "true", "C": "false"},
    },
)
