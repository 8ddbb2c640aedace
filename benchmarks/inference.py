"""The library beside pyAgrum, pgmpy and networkx. Each answer is compared before it is timed."""

import random
import warnings
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import distribution
from itertools import product
from typing import Any

import networkx
import numpy
import pyagrum
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork

from benchmarks.measure import Row, faster, interleaved
from reference import DAG, Network, Node, satellite

with warnings.catch_warnings(action="ignore"):  # pgmpy warns about its own imports
    from pgmpy.inference import VariableElimination

POSTERIOR_GOALS = {"asia": 4, "survey": 2, "sachs": 2, "alarm": 2, "hepar2": 2, "win95pts": 2}
LARGE = ("pathfinder", "barley", "munin", "water")
ENGINES = (pyagrum.LazyPropagation, pyagrum.VariableElimination, pyagrum.ShaferShenoyInference)
MOST_EVIDENCE = 5

Query = tuple[str, dict[str, Any]]
Question = tuple[str, str, list[str]]


def rows() -> Iterator[Row]:
    pyagrum.setNumberOfThreads(1)
    rng = random.Random()
    for name, goal in POSTERIOR_GOALS.items():
        yield from posterior_rows(name, goal, rng)
    for name in LARGE:
        yield next(posterior_rows(name, 2, rng))  # beside pyAgrum alone
    yield build_row(rng)
    for size in (10, 100):
        yield from separation_rows(size, rng)


def posterior_rows(name: str, goal: float, rng: random.Random) -> Iterator[Row]:
    path = distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{name}.bif.gz")
    network = Network.from_bif(str(path))
    nodes = list(network.tables.values())

    def draw() -> Query:
        """A query, and evidence on one to five other nodes, sampled so that it is possible."""
        query, *seen = rng.sample(network.nodes, 1 + rng.randint(1, MOST_EVIDENCE))
        [world] = network.sample(1, rng.getrandbits(32))
        return query, {node: world[node] for node in seen}

    def ours(asked: Query) -> Any:
        return network.posterior(*asked)

    model = agrum_network(nodes)
    engines = {engine.__name__: agrum_posterior(engine(model)) for engine in ENGINES}
    times = race({"ours": ours, **engines}, draw, batch=60)
    best = min(engines, key=times.__getitem__)
    yield faster(f"Posterior on {name}", times["ours"], f"pyAgrum {best}", times[best], goal)
    times = race({"ours": ours, "pgmpy": pgmpy_posterior(nodes)}, draw, batch=15)
    yield faster(f"Posterior on {name}", times["ours"], "pgmpy", times["pgmpy"])


def build_row(rng: random.Random) -> Row:
    shape = satellite().tables.values()
    query: Query = ("B", {"D": "yes", "C": "yes"})

    def draw() -> list[Node]:
        chances = {node.name: [rng.random() for _ in node.rows] for node in shape}
        tables = {name: [[p, 1 - p] for p in chances[name]] for name in chances}
        return [Node(node.name, ["yes", "no"], node.parents, tables[node.name]) for node in shape]

    def ours(nodes: list[Node]) -> Any:
        return Network(nodes).posterior(*query)

    def theirs(engine: Any) -> Callable[[list[Node]], Any]:
        def build_and_ask(nodes: list[Node]) -> Any:
            model = agrum_network(nodes)
            posterior = agrum_posterior(engine(model))
            return posterior(query).tolist()  # the tensor does not outlive its model

        return build_and_ask

    engines = {engine.__name__: theirs(engine) for engine in ENGINES}
    times = race({"ours": ours, **engines}, draw, batch=100)
    best = min(engines, key=times.__getitem__)
    work = "Build a five-node network and query it"
    return faster(work, times["ours"], f"pyAgrum {best}", times[best], 2)


def separation_rows(size: int, rng: random.Random) -> Iterator[Row]:
    names = [f"n{i}" for i in range(size)]
    edges = [
        (p, v)
        for i, v in enumerate(names)
        for p in rng.sample(names[:i], min(i, rng.randint(1, 2)))
    ]
    dag, graph, theirs = DAG(edges), networkx.DiGraph(edges), pyagrum.DAG()
    ids = {name: theirs.addNode() for name in names}
    for parent, child in edges:
        theirs.addArc(ids[parent], ids[child])

    def draw() -> tuple[Question, Any]:
        """A question by name, and by number as pyAgrum's graph takes it."""
        x, y, *given = rng.sample(names, 2 + rng.randint(0, MOST_EVIDENCE))
        return (x, y, given), (ids[x], ids[y], [ids[z] for z in given])

    contenders: dict[str, Callable[[tuple[Question, Any]], Any]] = {
        "ours": lambda q: dag.d_separated(*q[0]),
        "pyAgrum": lambda q: theirs.dSeparation(*q[1]),
        "networkx": lambda q: networkx.is_d_separator(graph, q[0][0], q[0][1], set(q[0][2])),
    }
    times = race(contenders, draw, batch=300)
    for peer, goal in (("pyAgrum", 1), ("networkx", 10)):
        yield faster(f"d-separation on {size} nodes", times["ours"], peer, times[peer], goal)


def race(
    contenders: Mapping[str, Callable[[Any], Any]], draw: Callable[[], Any], batch: int
) -> dict[str, float]:
    for value in [draw() for _ in range(5)]:
        expected = as_array(contenders["ours"](value))
        for name, contender in contenders.items():
            if not numpy.allclose(as_array(contender(value)), expected, atol=1e-6):
                raise AssertionError(f"{name} disagrees with us on {value}")
    return interleaved(contenders, draw, batch=batch)


def as_array(answer: Any) -> Any:
    if isinstance(answer, dict):
        return numpy.array(list(answer.values()))
    return answer.toarray() if isinstance(answer, pyagrum.Tensor) else numpy.array(answer, float)


def agrum_network(nodes: list[Node]) -> Any:
    """Built from the numbers, because pyAgrum's BIF reader rounds them to float32."""
    model = pyagrum.BayesNet()
    for node in nodes:
        model.add(pyagrum.LabelizedVariable(node.name, "", list(node.states)))
    for node in nodes:
        for parent in reversed(node.parents):
            model.addArc(parent, node.name)
        model.cpt(node.name).fillWith([p for row in node.rows for p in row])
    return model


def agrum_posterior(engine: Any) -> Callable[[Query], Any]:
    def posterior(asked: Query) -> Any:
        query, evidence = asked
        engine.setEvidence(evidence)
        engine.setTargets({query})
        return engine.posterior(query)

    return posterior


def pgmpy_posterior(nodes: list[Node]) -> Callable[[Query], Any]:
    states = {node.name: list(node.states) for node in nodes}
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(states)
    for name, own, parents, table in nodes:
        model.add_edges_from(product(parents, [name]))
        sizes = [len(states[parent]) for parent in parents]
        labels = {variable: states[variable] for variable in (name, *parents)}
        columns = list(zip(*table, strict=True))
        model.add_cpds(TabularCPD(name, len(own), columns, list(parents), sizes, labels))
    engine = VariableElimination(model)
    return lambda asked: engine.query([asked[0]], asked[1], show_progress=False).values
