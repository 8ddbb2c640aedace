import gzip
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference as r
from reference import bif
from tests.reference.networks import random_network, shipped

read = r.Network.from_bif_text
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

LAWN = """network lawn {
}
variable sky {
  type discrete [ 3 ] { clear, grey, black };
}
variable lawn {
  type discrete [ 2 ] { wet, dry };
}
probability ( sky ) {
  table 0.5, 0.3, 0.2;
}
probability ( lawn | sky ) {
  (clear) 0.1, 0.9;
  (grey) 0.4, 0.6;
  (black) 0.8, 0.2;
}
"""
ROWS = "(clear) 0.1, 0.9;\n  (grey) 0.4, 0.6;\n  (black) 0.8, 0.2;"


def write(network, rng):
    """BIF with its blocks and rows shuffled, and any spacing."""
    blocks = []
    for name, states, parents, rows in network.tables.values():
        labels = product(*(network.states[parent] for parent in parents))
        heads = [f"( {' , '.join(label)} )" if label else "table" for label in labels]
        lines = [
            f"{head} {' , '.join(map(repr, row))} ;" for head, row in zip(heads, rows, strict=True)
        ]
        rng.shuffle(lines)
        family = f"{name} | {' , '.join(parents)}" if parents else name
        blocks += [
            f"variable {name} {{ type discrete [ {len(states)} ] {{ {' , '.join(states)} }} ; }}",
            f"probability ( {family} ) {{ {' '.join(lines)} }}",
        ]
    rng.shuffle(blocks)
    gaps = [" ", "\t", "\r\n", "\r", "/* } ; */", "// {\n"]
    return "".join(word + rng.choice(gaps) for word in " ".join(blocks).split())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ROWS, "(black) 0.8, 0.2; (clear) 0.1, 0.9; (grey) 0.4, 0.6;"),
        (ROWS, "table 0.1 0.4 0.8 0.9 0.6 0.2;"),
        (ROWS, "(clear) .1 9e-1; default 0.4, 0.6; (black) +0.8, 2.0E-01;"),
        (",", ""),
        ("sky", '"sky"'),
        ("lawn | sky", '"lawn" "sky"'),
        ("lawn | sky", "lawn, sky"),
        ("probability", "PROBABILITY"),
        ("network lawn {\n}", ""),
        ("network lawn", "\ufeffnetwork my lawn"),
        (" {\n", ' { property "at = (1, 2); }" ; property url http://example.org/it\'s;\n'),
        ("black };", "black, }"),
    ],
)
def test_other_spellings_give_the_same_network(old, new):
    assert old in LAWN
    assert read(LAWN.replace(old, new)).tables == read(LAWN).tables


@pytest.mark.parametrize("state", ["<5", ">=7.5", "Asy/Patch", "table", "très gris", "1"])
def test_states_may_have_odd_names(state):
    assert read(LAWN.replace("grey", state)).posterior("lawn", {"sky": state})["wet"] == 0.4


def test_an_accent_is_the_same_however_it_is_composed():
    text = LAWN.replace("(grey)", "(gre\u0301y)").replace("grey", "gr\u00e9y")
    assert read(text).posterior("lawn", {"sky": "gr\u00e9y"})["wet"] == 0.4


def test_rounded_thirds_are_accepted():
    net = read(LAWN.replace("0.5, 0.3, 0.2", "0.3333333, 0.3333333, 0.3333333"))
    assert net.posterior("sky")["grey"] == pytest.approx(1 / 3, abs=1e-12)


def test_whole_numbers_are_read_as_floats():
    net = read("variable a { type discrete [2] {x, y}; } probability (a) { table 1, 0; }")
    assert [type(p) for p in net.posterior("a").values()] == [float, float]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.4, 0.6", "0.6, 0.6", r"node lawn, row \(grey\): the probabilities sum to 1.2"),
        ("0.4, 0.6", "1.4, -0.4", r"row \(grey\).*from 0 to 1"),
        ("0.4, 0.6", "0,4, 0,6", r"row \(grey\): expected 2 probabilities"),
        ("0.4, 0.6", "nan, 0.6", "line 14: expected a number or ';', found 'nan'"),
        ("0.4, 0.6", "1e999, 0.6", "finite"),
        ("0.4, 0.6", "0.4.1, 0.6", "line 14: '0.4.1' is not a number"),
        ("0.4, 0.6;", "0.4, 0.6", "line 15: expected a number or ';'"),
        ("(grey) 0.4, 0.6;", "", r"row \(grey\).*missing"),
        ("(grey)", "(gray)", r"row \(gray\).*no such states"),
        ("(grey)", "(clear)", "line 14: node lawn has .*clear.* twice"),
        ("(grey)", "table", "both a table and labelled rows"),
        ("0.5, 0.3, 0.2", "0.5, 0.5", "needs 3 numbers in its table, not 2"),
        ("[ 3 ]", "[ 4 ]", "line 4: variable sky declares 4 states but lists 3"),
        ("wet, dry", "wet, wet", "none twice"),
        ("discrete [ 2 ]", "continuous", "line 7: expected 'discrete'"),
        ("variable lawn", "variable sky", "line 6: a second variable sky"),
        ("lawn | sky", "sky", "line 12: a second probability block for sky"),
        ("lawn | sky", "lawn | sun", "'sun', which is not a node"),
        ("( sky )", "( sun )", "sky has no probability block"),
        ("( sky ) {\n  table", "( sky | lawn ) {\n  default", "cycle"),
        ("grey, black", "grey /* black", "line 4: a comment is never closed"),
        ("grey, black", "grey, \x1b[2J", r"found '\\x1b'"),
        ("0.8, 0.2;\n}", "0.8, 0.2;", "found the end"),
        (LAWN, "// nothing", "no variable is declared"),
        (LAWN, "<BIF VERSION=0.3>", "line 1: expected network, variable or probability"),
    ],
)
def test_a_fault_is_named(old, new, message):
    assert old in LAWN
    with pytest.raises(r.InvalidBIF, match=message):
        read(LAWN.replace(old, new))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("wide.bif", LAWN.encode("utf-16-be"), "save the file as UTF-8"),
        ("plain.bif.gz", LAWN.encode(), "cannot be read"),
        ("cut.bif.gz", gzip.compress(LAWN.encode(), mtime=0)[:-20], "cannot be read"),
        ("absent.bif", None, "cannot be read: No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named(tmp_path, name, data, message):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(r.InvalidBIF, match=f"{name}: .*{message}"):
        r.Network.from_bif(tmp_path / name)


def test_the_encoding_of_a_comment_does_not_matter(tmp_path):
    (tmp_path / "lawn.bif").write_bytes(f"// café\n{LAWN}".encode("cp1252"))
    assert r.Network.from_bif(tmp_path / "lawn.bif").tables == read(LAWN).tables


def test_a_name_may_be_in_windows_1252(tmp_path):
    text = LAWN.replace("grey", "café")
    (tmp_path / "lawn.bif").write_bytes(text.encode("cp1252"))
    assert r.Network.from_bif(tmp_path / "lawn.bif").tables == read(text).tables


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_is_followed(tmp_path, encoding):
    text = LAWN.replace("grey", "café")
    (tmp_path / "lawn.bif").write_bytes(f"\ufeff{text}".replace("\n", "\r\n").encode(encoding))
    assert r.Network.from_bif(tmp_path / "lawn.bif").tables == read(text).tables


@pytest.mark.parametrize("source", ["network n {" + ";" * 999, "network " + "a " * 999], ids=len)
def test_endless_tokens_are_refused(source, monkeypatch):
    monkeypatch.setattr(bif, "MAX_TOKENS", 500)
    with pytest.raises(r.TooLarge, match="names and signs"):
        read(source)


def test_size_is_limited_after_unpacking(tmp_path):
    (tmp_path / "big.bif.gz").write_bytes(gzip.compress(b" " * (bif.MAX_BYTES + 1), 1))
    with pytest.raises(r.TooLarge, match="bytes"):
        r.Network.from_bif(tmp_path / "big.bif.gz")


@pytest.mark.parametrize(("parents", "message"), [(24, "entries"), (25, "parents")])
def test_a_default_row_cannot_stand_for_millions(parents, message):
    names = [f"v{i}" for i in range(parents + 1)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    text += "".join(f"probability ({name}) {{ table 1, 0; }}" for name in names[1:])
    with pytest.raises(r.TooLarge, match=message):
        read(text + f"probability ({' '.join(names)}) {{ default 1, 0; }}")


@pytest.mark.parametrize(("name", "nodes"), [("andes", 223), ("link", 724), ("munin", 1041)])
def test_large_standard_networks_are_within_the_limits(name, nodes):
    assert len(r.Network.from_bif(shipped(name)).nodes) == nodes


@seeded
@given(st.integers(0, 10**6), st.integers(1, 5))
def test_any_network_survives_writing_and_reading(seed, size):
    network = random_network(seed, size, zeros=True)
    assert read(write(network, random.Random(seed))).tables == network.tables


@seeded
@given(
    st.integers(0, len(LAWN)), st.integers(0, 12), st.text('{}()[],;|"/* \n-.e019\x00é', max_size=4)
)
def test_a_damaged_file_is_refused_or_is_a_valid_network(start, length, noise):
    try:
        network = read(LAWN[:start] + noise + LAWN[start + length :])
    except r.InvalidBIF as error:
        assert str(error).isprintable()
    else:
        assert all(r.is_distribution(network.posterior(node)) for node in network.nodes)
