"""Pictures and networks beside a spec."""

import gzip
from base64 import b64decode, b64encode
from fractions import Fraction

import pytest
from click.testing import CliRunner

from grader.cli import main
from grader.paper import worksheets
from grader.paper.issued import Issued
from grader.problems import Library, SpecError, check, draw, parse_exercise
from grader.problems.errors import Fault
from grader.problems.files import MAX_FILE_BYTES, check_file
from tests.problems.specs import spec

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">%s</svg>'
BIF = """network n {}
variable rain { type discrete [ 2 ] { yes, no }; }
variable café { type discrete [ 3 ] { full, half, empty }; }
probability ( rain ) { table 0.3, 0.7; }
probability ( café | rain ) { (yes) 0.7, 0.2, 0.1; (no) 0.1, 0.2, 0.7; }
"""
PICTURED = spec(statement='It is {{ p }}.\n\n![A "net" of {{ 2 }} & *more*](<my net.png>)')
NETWORKED = spec(
    params='net: read_network("n.bif")\np: posterior(net, "rain", {"café":"full"})[yes]'
)


def load(source, **files):
    named = {name.replace("_", "."): data for name, data in files.items()}
    return parse_exercise(source, "sample", files=named)


def test_a_picture_is_shown_under_an_address_that_gives_nothing_away():
    exercise = parse_exercise(PICTURED, "sample", files={"my net.png": PNG, "other.png": b""})
    [picture], statement = exercise.pictures, draw(exercise, 0).statement
    alternative = "A &quot;net&quot; of 2 &amp; more"
    assert (
        f'<img class="fig-picture" src="{picture.address}" alt="{alternative}">' in statement.html
    )
    assert "net" not in picture.address and picture.media_type == "image/png"
    assert 'A "net" of 2 & more' in statement.plain
    assert exercise.files == {"my net.png": PNG}


def test_a_changed_file_is_a_new_version():
    versions = {
        parse_exercise(PICTURED, "sample", files={"my net.png": data}).version
        for data in (PNG, PNG + b" ")
    }
    assert len(versions) == 2


def test_a_story_may_bring_the_picture():
    stories = "stories:\n  - it: '![A dot](a.png)'\n  - it: '![A square](b.svg)'"
    exercise = load(
        spec(statement="{{ p }} {{ story.it }}", more=stories), a_png=PNG, b_svg=SVG % b""
    )
    assert check(exercise, seeds=20).findings == []
    shown = "".join(draw(exercise, seed).statement.html for seed in range(9))
    assert all(picture.address in shown for picture in exercise.pictures)


def test_a_picture_whose_name_is_worked_out_fails_the_check():
    source = spec(statement="{{ p }} {{ '!' + '[A dot]' + '(a' + '.png)' }}")
    [finding] = check(load(source, a_png=PNG), seeds=3).findings
    assert "no picture a.png" in finding.message


@pytest.mark.parametrize(
    ("statement", "data", "message"),
    [
        ("![](a.png)", PNG, "say what it shows"),
        ("![A](figures/a.png)", PNG, "is in a folder"),
        ("![A](a.pdf)", PNG, "not a picture"),
        ("![A](a.png)", b"<html><script>", "not a picture"),
        ("![A](a.png)", PNG + bytes(MAX_FILE_BYTES), "too large"),
        ("![A](a.png)", SVG % b"<script>1</script>", "holds a script"),
        ("![A](a.png)", SVG % b'<g onload="1"/>', "holds a script"),
        ("![A](a.png)", b'<!DOCTYPE a [<!ENTITY b "c">]>' + SVG % b"&b;", "not a picture"),
    ],
    ids=range(8),
)
def test_a_picture_that_cannot_be_used_is_refused_at_its_line(statement, data, message):
    with pytest.raises(SpecError, match=f"line 6.*{message}"):
        load(spec(statement=f"One.\n{statement}"), a_png=data)


def test_the_files_of_a_spec_are_limited_together():
    files = {f"{n}.png": PNG + bytes(1_900_000) for n in range(3)}
    source = spec(statement=" ".join(f"![A]({name})" for name in files))
    with pytest.raises(SpecError, match="5 MB in all"):
        parse_exercise(source, "sample", files=files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_network_is_exact_however_it_was_saved(encoding):
    data = BIF.replace("\n", "\r\n").encode(encoding)
    packed = load(NETWORKED.replace("n.bif", "n.bif.gz"), n_bif_gz=gzip.compress(data))
    for exercise in (load(NETWORKED, n_bif=data), packed):
        assert draw(exercise, 0).names["p"] == Fraction(21, 28)
        assert check(exercise).findings == []


def test_a_row_of_rounded_thirds_is_taken_in_floats():
    data = BIF.replace("0.1, 0.2, 0.7", "0.333333, 0.333333, 0.333333").encode()
    assert draw(load(NETWORKED, n_bif=data), 0).names["p"] == pytest.approx(0.21 / (0.21 + 0.7 / 3))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.xdsl", "", "GeNIe XDSL"),
        ("n.net", "", "Hugin NET"),
        ("n.xml", "", "XMLBIF"),
        ("n.dne", "", "Netica"),
        ("n.bif", '<?xml version="1.0"?>\n<BIF VERSION="0.3">', "XMLBIF"),
        ("n.bif", "net\n{\n}\nnode A {}", "Hugin NET"),
        ("n.bif", BIF.replace("0.3,", "0.3 x"), "n.bif: line 4"),
    ],
)
def test_another_format_or_a_broken_network_is_named(name, text, message):
    with pytest.raises(SpecError, match=f"line 3.*{message}"):
        draw(parse_exercise(NETWORKED.replace("n.bif", name), "a", files={name: text.encode()}), 0)
    with pytest.raises(Fault, match=message):
        check_file(name, text.encode())


def test_a_spec_reads_no_file_but_those_it_is_given(tmp_path):
    (tmp_path / "n.bif").write_text(BIF, encoding="utf-8")
    (tmp_path / "specs").mkdir()
    for name in ("n.bif", "../n.bif", str(tmp_path / "n.bif")):
        (tmp_path / "specs/a.yaml").write_text(NETWORKED.replace("n.bif", name), encoding="utf-8")
        with pytest.raises(SpecError, match="beside the spec"):
            draw(Library([tmp_path / "specs"])["a"], 0)


@pytest.fixture
def print_sheets(tmp_path):
    (tmp_path / "a.yaml").write_text(PICTURED)
    (tmp_path / "my net.png").write_bytes(PNG)
    (tmp_path / "roster.csv").write_text("login,name\ns1,Sample One\ns2,Sample Two\n")

    def run():
        paths = [tmp_path / "roster.csv", tmp_path / "a.yaml", "--out", tmp_path / "out"]
        result = CliRunner().invoke(main, ["worksheet", *map(str, paths)])
        assert result.exit_code == 0, result.output
        return tmp_path / "out"

    return run


def test_worksheets_print_pictures_and_keep_them_for_marking(print_sheets):
    out, embedded = print_sheets(), f'src="data:image/png;base64,{b64encode(PNG).decode()}"'
    assert (out / "sheets.html").read_text("utf-8").count(embedded) == 2
    assert embedded in (out / "sheets/s1.html").read_text("utf-8")
    issued = Issued.load((out / "problems.json").read_bytes())
    exercise, [seed, _] = issued.exercise("a", Library()), issued.stored["a"]
    assert exercise.version == issued.stored["a"][seed]["spec"]


def test_a_large_class_shares_one_copy_of_a_picture(print_sheets, monkeypatch):
    monkeypatch.setattr(worksheets, "MAX_EMBEDDED_BYTES", len(PNG))
    out = print_sheets()
    [copy] = (out / "pictures").iterdir()
    assert copy.read_bytes() == PNG
    assert f'src="pictures/{copy.name}"' in (out / "sheets.html").read_text("utf-8")
