import random
import re
from urllib.parse import urlencode

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import URL

from grader.problems import TOPICS
from grader.web import create_app
from grader.web.explore import EXPLORERS
from grader.web.settings import Settings
from tests.support.effort import repeats


def app_without_accounts(folder, **options):
    database = URL.create("sqlite", database=str(folder / "unused.sqlite"))
    return create_app(Settings(database, "secret", **options))


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    return app_without_accounts(tmp_path_factory.mktemp("explore")).test_client()


@pytest.fixture(scope="module")
def visit(visitor):
    def get(name, query="", status=200):
        response = visitor.get(f"/explore/{name}?{query.lstrip('?')}")
        page = LexborHTMLParser(response.text)
        assert response.status_code == status, page.css_first("main").text()
        return page

    return get


def headline(page):
    return page.css_first("#headline").attributes["data-plain"]


def action(page, label):
    return page.css_first(f'[data-action="{label}"], [data-node="{label}"]').attributes["href"]


def submitted(page):
    """What a browser without JavaScript would send."""
    return urlencode(
        [
            (control.attributes["name"], control.attributes.get("value") or control.text())
            for control in page.css("#explorer form [name]")
            if control.attributes.get("type") != "radio" or "checked" in control.attributes
        ]
    )


def test_the_index_lists_all_nine(visitor):
    links = LexborHTMLParser(visitor.get("/explore").text).css("main a")
    assert [link.attributes["href"] for link in links] == [f"/explore/{n}" for n in EXPLORERS]
    assert len(links) == 9
    assert visitor.get("/explore/nothing").status_code == 404


def test_an_operator_can_switch_them_off(tmp_path):
    closed = app_without_accounts(tmp_path, public_pages=False).test_client()
    assert closed.get("/explore").status_code in (302, 303, 401)
    assert closed.get("/explore/satellite").status_code in (302, 303, 401)


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_link_and_form_works_without_a_script(visit, name):
    first = visit(name)
    assert set(EXPLORERS[name].topics) <= set(TOPICS)
    assert first.css('main a[href^="/practice?topic="]')
    assert first.css("#result svg")
    for link in first.css('#explorer a[href^="?"]'):
        page = visit(name, link.attributes["href"])
        ids = [node.attributes["id"] for node in page.css("[id]")]
        assert len(ids) == len(set(ids))
        assert not page.css("[style]")
        assert headline(visit(name, submitted(page))) == headline(page)


@pytest.mark.parametrize(
    ("name", "query", "expected"),
    [
        ("beliefs", "", "P(A or B) = 0.8"),
        ("beliefs", "event=neither", "P(neither) = 0.2"),
        ("beliefs", "a=0.8&b=0.7&both=0.2", "non-negativity"),
        ("beliefs", "comparisons=A>B,B>C,C>A", "transitivity fails among A, B, C"),
        ("beliefs", "comparisons=A>B,A>C", "nothing compares B with C"),
        ("beliefs", "comparisons=C<B<A,D=B", "A ≻ B ~ D ≻ C"),
        ("beliefs", "comparisons=B, C; A, B", "A ≻ B ≻ C"),
        ("beliefs", "comparisons=B, >, C; B, <, A", "A ≻ B ≻ C"),
        ("distributions", "low=-1&high=1", "≈ 0.6827"),
        ("distributions", "low=10&high=", "≈ 7.62 × 10⁻²⁴"),
        ("distributions", "weight=0.3&high=0", "≈ 0.3399"),
        ("distributions", "p=0.4&at=2", "= 0.52"),
        ("joint-table", "joint=0.1, 0.2; 0.3, 0.4", "are dependent"),
        ("joint-table", "joint=1/6,1/3;1/6,1/3", "are independent"),
        ("joint-table", "joint=0,1 0,4; 10%25 40 %25", "are independent"),
        ("medical-test", "prevalence=1%25&sensitivity=9/10&false_alarm=0,05", "= 2/13"),
        ("medical-test", "results=-", "= 2/1883"),
        ("medical-test", "results=%2B%2B", "= 36/47"),
        ("medical-test", "results=++", "= 36/47"),
        ("medical-test", "results=", "P(D) = 0.01"),
        ("coin-flips", "flips=H", "= 5/13"),
        ("coin-flips", "flips=thh", "= 125/253"),
        ("coin-flips", "flips=500H 500T", "≈ 1"),
        ("satellite", "D=true&C=yes", "P(B | D, C) ≈ 0.07531"),
        ("satellite", "E=true&S=true", "P(B | S, E) ≈ 0.01031"),
        ("satellite", "B=no&S=no&E=no&D=yes&C=no", "≈ 0.03423"),
        ("satellite", "battery=0.5", "P(B) = 0.5"),
        ("structures", "structure=chain&evidence=true", "independent"),
        ("structures", "structure=fork", "can tell you"),
        ("structures", "structure=collider", "independent"),
        ("structures", "structure=descendant&evidence=false", "can tell you"),
        ("d-separation", "", "B and S are d-separated given nothing"),
        ("d-separation", "given=d c", "not d-separated given {D, C}"),
        ("d-separation", "given=D and C", "not d-separated given {D, C}"),
        ("d-separation", "edges=A->B B->C&x=A&y=C", "not d-separated given nothing"),
        ("d-separation", "edges=A to B%0AB causes C&x=a&y=c&given={b}", "are d-separated given B"),
        ("d-separation", "edges={A, C} → B&x=A&y=C&given=∅", "are d-separated given nothing"),
        ("d-separation", "edges=Rain->Wet grass, Hose->wet grass&x=rain&y=Hose", "are d-separated"),
        ("beliefs", "comparisons=A>B B>C", "A ≻ B ≻ C"),
        ("cpt-size", "inhibitions=1 in 2, 1 - 0.5", "P(Y) = 0.75"),
        ("joint-table", "joint=0.1, 0.2; 0.3, 0.4&row=0&column=1", "P(X = 0 | Y = 1) = 1/3"),
        ("coin-flips", "kind=beta&flips=7H3T", "Beta(8, 4), with mean μ ≈ 0.6667"),
        ("satellite", "D=true&ask=E", "P(E | D) ≈ 0.7768"),
        ("d-separation", "edges=A, B; B, C&x=A&y=C&given=B", "are d-separated given B"),
        (
            "d-separation",
            "edges=A -> B <- C; Z&x=A&y=Z&given=none",
            "are d-separated given nothing",
        ),
        ("cpt-size", "states=3&parent_states=4, 4, 4", "192 entries and 128 free"),
        ("cpt-size", "parent_states=", "2 entries and 1 free"),
        (
            "cpt-size",
            "inhibitions=.6,.2,.1",
            "3 instead of 8. With every cause active, P(Y) = 0.988",
        ),
    ],
)
def test_known_values(visit, name, query, expected):
    assert expected in headline(visit(name, query))


def test_the_beta_posterior(visit):
    text = visit("coin-flips", "flips=7H3T").css_first("#result").text()
    assert "Beta(8,4)" in text and "2/3" in text and "2/117" in text


def test_a_satellite_node_goes_round_its_three_states(visit):
    page, seen = visit("satellite"), []
    for _ in range(3):
        page = visit("satellite", action(page, "E"))
        seen.append(page.css_first('[name="E"][checked]').attributes["value"])
    assert seen == ["true", "false", "unobserved"]


@pytest.mark.parametrize("joint", ["0.1, 0.2; 0.3, 0.4", "1234567, 2, 3; 7654321, 5, 61111111"])
def test_make_independent(visit, joint):
    address = action(visit("joint-table", f"joint={joint}"), "Make independent")
    assert "are independent" in headline(visit("joint-table", address))


def test_d_separation_agrees_with_networkx_and_lists_every_path(visit):
    rng = random.Random(0)
    for _ in range(30):
        edges = [(a, b) for a in "ABCDEF" for b in "ABCDEF" if a < b and rng.random() < 0.4]
        graph = nx.DiGraph(edges)
        graph.add_nodes_from("ABCDEF")
        x, y, *seen = rng.sample("ABCDEF", rng.randint(2, 4))
        fields = {
            "edges": "; ".join([*map("->".join, edges), *graph]),
            "x": x,
            "y": y,
            "given": ",".join(seen),
        }
        page = visit("d-separation", urlencode(fields))
        assert ("not" not in headline(page).split()) == nx.is_d_separator(graph, x, y, set(seen))
        paths = list(nx.all_simple_paths(graph.to_undirected(), x, y))
        assert len(page.css("#result li")) == min(len(paths), 30)


def test_a_dense_graph_still_gets_its_verdict(visit):
    edges = ",".join(f"{a}->{b}" for a in "ABCDEFGHI" for b in "ABCDEFGHI" if a < b)
    page = visit("d-separation", f"edges={edges}&x=A&y=I")
    assert "not d-separated" in headline(page)
    assert "too many paths" in page.css_first("#result").text()


@pytest.mark.parametrize(
    ("name", "query", "message"),
    [
        ("medical-test", "prevalence=15", "from 0 to 1. For a percentage, add %"),
        ("medical-test", "prevalence=lots", "“lots” is not a number"),
        ("medical-test", "sensitivity=0&false_alarm=0", "nobody"),
        ("medical-test", "results=" + "-" * 13, "up to 12"),
        ("distributions", "variance=0", "Variance σ²: Use a number from"),
        ("distributions", "low=2&high=1", "runs backwards"),
        ("distributions", "face=7", "no such face"),
        ("joint-table", "joint=0,0;0,0", "is 0"),
        ("joint-table", "joint=1,2;3", "same number of cells"),
        ("coin-flips", "flips=99999999999H", "at most 1,000 flips"),
        ("coin-flips", "flips=T&bias=1&prior=0", "impossible"),
        ("satellite", "battery=0&B=true", "probability 0"),
        ("structures", "structure=loop", "Choose one of: chain"),
        ("d-separation", "edges=A->B->A", "cycle"),
        ("d-separation", "edges=A->", "An arrow needs a name at each end"),
        ("d-separation", "edges=B->E S", "could share its neighbour's"),
        ("d-separation", "edges=B-E, S->E", "point one way"),
        ("d-separation", "edges=Rain->Wet Fire->Smoke&x=Rain&y=Smoke", "one name or two"),
        ("d-separation", "given=Q", "“Q” is not one of the names"),
        ("d-separation", "given=D or C", "more than one answer"),
        ("d-separation", "x=", "a node on each side"),
        ("beliefs", "comparisons=A>B C", "Compare each proposition"),
        ("beliefs", "comparisons=A>=B", "Compare each proposition"),
        ("joint-table", "joint=0.1 0.2, 0.3; 0.1 0.1, 0.2", "is not a number"),
        ("joint-table", "row=5&column=0", "no cell"),
        ("satellite", "deviation=&D=true", "left out"),
        ("structures", "structure=collider&y_table=0.1, 0.2", "give it 4 numbers"),
        ("d-separation", "given=B", "both asked about and given"),
        ("cpt-size", "parent_states=2.5", "whole number"),
        ("cpt-size", "parent_states=" + "2," * 5000, "at most 1,200 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_used_gets_a_message(visit, name, query, message):
    assert message in headline(visit(name, query, status=400))


def test_what_was_typed_is_kept_and_stays_text(visit):
    typed = '"></textarea><script>*x*'
    page = visit("d-separation", urlencode({"edges": typed, "x": typed}), status=400)
    assert (
        page.css_first("textarea").text() == page.css_first("#x-box").attributes["value"] == typed
    )
    assert page.css_first("#edges-box").attributes["aria-invalid"] == "true"
    assert not page.css("main script, main em")


ODD = [
    *["0", "1", "2", "20", "1e-12", "0.999999999999", "1000000", "-1000000", "1e9", "1/3", "1000"],
    *["", " ", "nan", "1/0", "9" * 400, "\0", "true", "false", "1000H", "0, 1", "1, 0; 0, 0", "A"],
]


@pytest.mark.parametrize("name", EXPLORERS)
@settings(derandomize=True, deadline=None, max_examples=repeats(40))
@given(data=st.data())
def test_no_address_breaks_a_page(visitor, name, data):
    names = st.sampled_from([field.name for field in EXPLORERS[name].fields])
    fields = data.draw(st.dictionaries(names, st.sampled_from(ODD) | st.text(), max_size=3))
    response = visitor.get(f"/explore/{name}", query_string=fields)
    assert response.status_code in (200, 400)
    assert headline(LexborHTMLParser(response.text))
    assert not re.search(r'<path d="[^"]*(nan|inf)', response.text)
