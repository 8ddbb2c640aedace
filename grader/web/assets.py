"""Keeps what a page loads small: compressed style sheets and scripts, and a cut-down font.

The font for mathematics is STIX Two Math (SIL Open Font License), from the `ziamath` package. All
of it is 1.5 MB, so two pieces are cut from it when they are first asked for. site.css has a
browser fetch one only for a page that needs it, and only if it has no such font itself.
"""

import gzip
from functools import cache, lru_cache
from importlib.metadata import distribution
from io import BytesIO

from flask import Blueprint, Response, request

from grader.web.access import Rule, allow
from grader.web.visit import Visit

blueprint = Blueprint("assets", __name__)

FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
COPYRIGHT_AND_LICENCE = [0, 1, 2, 13, 14]  # entries of the font's name table
PIECES = {
    # Latin, Greek, their italics, accents, brackets and the usual signs of probability.
    "common": (
        "20-7E,A0,AC,AF,B1,B7,D7,F7,2C6,302-305,391-3A9,3B1-3C9,2016,2026,2032,203E,2061-2063,210E,"
        "2190-2194,21D2,21D4,2202,2205,2208-2209,220F,2211-2212,2216-2218,221A,221D-221E,2223-222B,"
        "223C,2248,2260-2261,2264-2265,2282,2286,22A5,22C5,22EF,2308-230B,23DE-23DF,27E8-27E9,2AEB,"
        "338,1D434-1D467,1D6FC-1D71B"
    ),
    "rare": "2100-23FF,27C0-27FF,2900-2AFF,1D400-1D7FF",
}


@blueprint.after_app_request
def compress(response: Response) -> Response:
    """Pages are left alone: the size of a compressed page can give its secrets away."""
    if request.endpoint == "static" and response.status_code == 200:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.direct_passthrough = False
            response.set_data(_compressed(response.get_data()))
            response.content_encoding = "gzip"
            response.set_etag(response.get_etag()[0] or "", weak=True)
    return response


_compressed = lru_cache(maxsize=64)(gzip.compress)


@blueprint.get("/fonts/math-<any(common, rare):piece>.woff2")
@allow(Rule.ANYONE)
def font(visit: Visit, piece: str) -> Response:
    headers = {"Cache-Control": f"public, max-age={30 * 24 * 3600}"}
    return Response(_cut(piece), headers=headers, mimetype="font/woff2")


@cache
def _cut(piece: str) -> bytes:
    from fontTools import subset  # slow to import

    options = subset.Options(
        flavor="woff2", hinting=False, layout_features=[], name_IDs=COPYRIGHT_AND_LICENCE
    )
    cutter, output = subset.Subsetter(options), BytesIO()
    cutter.populate(unicodes=subset.parse_unicodes(PIECES[piece]))
    with subset.load_font(str(distribution("ziamath").locate_file(FONT)), options) as whole:
        cutter.subset(whole)
        subset.save_font(whole, output, options)
    return output.getvalue()
