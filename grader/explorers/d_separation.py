"""d-separation on any DAG: every path, and why it is active or blocked."""

import random
from itertools import combinations

import reference
from grader.errors import InputError
from grader.explorers.explorer import Explorer, Result, State, say
from grader.explorers.fields import Lines, Nodes
from grader.explorers.names import read_graph
from grader.rendering import Output, Text, dag

PATHS_SHOWN = 30


def show(state: State) -> Result:
    graph: reference.DAG = state["edges"]
    x, y, given = state["x"], state["y"], state["given"]
    if not (x and y):
        raise InputError("Name a node on each side of the question.")
    separated = graph.d_separated(x, y, given)
    try:
        paths = sorted(reference.paths(graph, x, y, given), key=lambda path: not path.active)
        explained = [explain(paths)]
    except reference.TooLarge:
        paths, explained = [], [say("There are too many paths to list, but the verdict holds.")]
    figure: list[Output] = [
        dag(
            graph.edges,
            graph.nodes,
            given=given,
            query=x + y,
            path=paths[0].nodes if paths and paths[0].active else (),
            links={n: toggled(state, given, n) for n in graph.nodes if n not in x + y},
        ),
        say(
            "Click a node to observe it, which shades it. The nodes asked about have a double "
            "outline, and the thick arrows are a shortest active path, if there is one."
        ),
    ]
    headline = say(
        "@ and @ are **@** given @.",
        *(
            written(x),
            written(y),
            "d-separated" if separated else "not d-separated",
            written(given),
        ),
    )
    actions = {"Random graph": random_graph(state), "Clear the evidence": state.link(given="")}
    return Result(headline, {"The graph": figure, "The paths": explained}, actions)


def written(nodes: list[str]) -> str:
    return "{" + ", ".join(nodes) + "}" if len(nodes) > 1 else "".join(nodes) or "nothing"


def toggled(state: State, given: list[str], node: str) -> str:
    others = [each for each in given if each != node]
    return state.link(given=", ".join(others if node in given else [*others, node]))


def explain(paths: list[reference.Path]) -> Text:
    if not paths:
        return say("No path joins them, so there is nothing to block.")
    items = (
        f"- **{'Active' if path.active else 'Blocked'}:** {path.text}\\\n  {path.reason}."
        for path in paths[:PATHS_SHOWN]
    )
    return say(
        "Active paths: @ of @. It takes only one to connect the two sides.\n\n@\n\n@",
        sum(path.active for path in paths),
        len(paths),
        "\n".join(items),
        f"Only the first {PATHS_SHOWN} are listed." if len(paths) > PATHS_SHOWN else "",
    )


def random_graph(state: State) -> str:
    """Connected, with a question about two nodes that no arrow joins."""
    nodes = random.sample("ABCDEFG", 7)
    edges = {(random.choice(nodes[:n]), nodes[n]) for n in range(1, len(nodes))}
    *extra, (x, y) = random.sample(
        [pair for pair in combinations(nodes, 2) if pair not in edges], 3
    )
    text = ", ".join(f"{parent}->{child}" for parent, child in sorted([*edges, *extra]))
    return state.link(edges=text, x=x, y=y, given="")


EXPLORER = Explorer(
    title="d-separation",
    summary="Type any DAG, choose a question and evidence, and see why each path is open or not.",
    topics=["independence"],
    fields=[
        Lines(
            "edges",
            "Arrows",
            "B->E, S->E, E->D, E->C",
            read_graph,
            hint="As in A->B, B->C, or A -> B <- C. A node with no arrows goes after a semicolon.",
        ),
        Nodes("x", "Is this node", "B", hint="Or several, separated by commas."),
        Nodes("y", "separated from this one", "S"),
        Nodes("given", "given these?", ""),
    ],
    show=show,
    examples={
        "A collider's descendant opens it": {"given": "D"},
        "A common cause, observed": {"x": "D", "y": "C", "given": "E"},
        "Blocking one path opens another": {
            "edges": "A->X, A->M, B->M, B->Y, M->X, M->Y",
            "x": "X",
            "y": "Y",
            "given": "M",
        },
    },
)
