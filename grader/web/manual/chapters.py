"""Turns a file in docs/ into HTML. Its links and anchors work as they do on GitHub."""

import re
import struct
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import grader
from grader.errors import NotFoundError
from grader.rendering.tex import INLINE, formula_html

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

ADDRESS = "/manual"
CONTENTS = "README"

# The wheel has the manual inside the package; a checkout has it beside it.
_PACKAGE = Path(grader.__file__).parent
FOLDER = next(path for base in (_PACKAGE, _PACKAGE.parent) if (path := base / "docs").is_dir())

_FORMULA = re.compile(INLINE)
# Tables and code scroll sideways on a phone, which a keyboard can do only if they take the focus.
_SCROLLING = {
    "<table>": '<div class="scroll" tabindex="0"><table class="data">',
    "</table>": "</table></div>",
    "<pre>": '<pre class="scroll" tabindex="0">',
    "<th></th>": "<td></td>",
}


@dataclass(frozen=True)
class Chapter:
    title: str
    sections: dict[str, str]  # the main headings, by their anchors
    html: str  # all that follows the title


@cache
def read(name: str) -> Chapter:
    if name not in names():
        raise NotFoundError("The manual has no such page.")
    return render((FOLDER / f"{name}.md").read_text(encoding="utf-8"))


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.md"))


def render(source: str) -> Chapter:
    """`source` begins with its title."""
    parser = _parser()
    _, title, _, *tokens = parser.parse(source)
    sections = _anchor_headings(tokens)
    for token in tokens:
        _adapt(token)
    html = parser.renderer.render(tokens, parser.options, {})
    for plain, scrolling in _SCROLLING.items():
        html = html.replace(plain, scrolling)
    return Chapter(_words(title), sections, html)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    parser = MarkdownIt("js-default")
    parser.inline.ruler.before("escape", "formula", _formula)
    return parser


def _formula(state: "StateInline", silent: bool) -> bool:
    """A rule of the parser: TeX between dollar signs."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("html_inline", "", 0).content = formula_html(found["inline"])
    if found:
        state.pos = found.end()
    return bool(found)


def _words(inline: "Token") -> str:
    return "".join(child.content for child in inline.children or [])


def _anchor_headings(tokens: list["Token"]) -> dict[str, str]:
    """Give every heading its anchor, and return the main ones."""
    sections, taken = {}, {"main"}  # the page's own id
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            words = _words(tokens[index + 1])
            anchor = first = re.sub(r"[^\w -]", "", words).lower().replace(" ", "-")
            repeats = 0
            while anchor in taken:
                repeats += 1
                anchor = f"{first}-{repeats}"
            taken.add(anchor)
            token.attrs["id"] = anchor
            if token.tag == "h2":
                sections[anchor] = words
    return sections


def _adapt(token: "Token") -> None:
    if token.type == "link_open":
        token.attrs = _link(str(token.attrs["href"]))
    elif token.type == "image":
        token.attrs = _picture(str(token.attrs["src"]))
    elif token.attrs.pop("style", "") == "text-align:right":  # pages allow no style attribute
        token.attrs["class"] = "num"
    for child in token.children or []:
        _adapt(child)


def _link(address: str) -> dict[str, str | int | float]:
    """The rest of the repository is not served, so a link into it stays plain text."""
    if address.startswith("../"):
        return {}
    return {"href": re.sub(r"^([\w-]+)\.md", rf"{ADDRESS}/\1", address)}


def _picture(file: str) -> dict[str, str | int | float]:
    """With its size, from the PNG's header, the text does not jump when it arrives."""
    width, height = struct.unpack_from(">II", (FOLDER / file).read_bytes(), 16)
    return {"src": f"{ADDRESS}/{file}", "width": width, "height": height, "loading": "lazy"}
