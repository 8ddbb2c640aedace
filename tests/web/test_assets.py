import gzip
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont

from grader.web.templating import static_path

pytestmark = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
GZIP = {"Accept-Encoding": "gzip"}


def test_the_font_is_small_has_the_sign_of_independence_and_stretches_braces(browse):
    file = browse().get("/fonts/math-common.woff2").body
    font = TTFont(BytesIO(file))
    glyphs = font.getBestCmap()
    assert len(file) < 35_000 and ord("⫫") in glyphs
    assert glyphs[ord("{")] in font["MATH"].table.MathVariants.VertGlyphCoverage.glyphs


def test_static_files_are_compressed_for_a_browser_that_asks(browse):
    plain, packed = (browse().get("/static/site.css", headers=h) for h in ({}, GZIP))
    assert gzip.decompress(packed.body) == plain.body
    again = browse().get("/static/site.css", headers={"If-None-Match": packed.headers["ETag"]})
    assert again.status == 304


def test_a_problem_page_with_its_styles_and_scripts_is_light(browse):
    page = browse().get("/practice/positive-test")
    nodes = page.tree.css("link[href], script[src]")
    files = [node.attributes.get("href") or node.attributes["src"] for node in nodes]
    assert len(page.body) + sum(len(browse().get(f, headers=GZIP).body) for f in files) < 28_000


def test_a_page_names_the_version_of_its_scripts(browse):
    script = browse().get("/practice").tree.css_first("script").attributes["src"]
    assert script == f"{static_path()}site.js" != "/static/site.js"
    assert browse().get(script).body == browse().get("/static/site.js").body
