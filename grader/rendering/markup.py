"""Markdown to HTML and to terminal text. Formulas and holes have been taken out by now."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING, NamedTuple

from grader.rendering.output import RenderError, scrolling
from grader.rendering.terminal import columns

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

# Unicode's noncharacters stand in for what was taken out: no entity can spell them.
OPEN, CLOSE, BAR = "\ufdd0", "\ufdd1", "\ufdd2"

_SAFE_ADDRESS = re.compile(r"(?:https?|mailto):|[^:]*(?:[/?#]|$)", re.IGNORECASE)
_MARKDOWN = re.compile(r"[\\`*_\[<&|~'\"\n\r\0]|^\s*(?:-(?!\d)|[+#>]|\d+[.)](?:\s|$))")
_PICTURE = re.compile(r'<a class="fig-picture" href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)

Fill = Callable[[str], str]


class Link(NamedTuple):
    address: str
    text: str
    is_picture: bool


def is_prose(source: str) -> bool:
    """Whether this is one line that means the same in Markdown as it says."""
    return not _MARKDOWN.search(source)


@cache
def _parser(curly_quotes: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and not needed for prose

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_SAFE_ADDRESS.match(url))

        def normalizeLink(self, url: str) -> str:
            if OPEN in url:
                error = RenderError("The address of a link cannot hold {{ }} or a formula.")
                error.near = (f"]({url.partition(OPEN)[0]}",)
                raise error
            return super().normalizeLink(url)

        def normalizeLinkText(self, link: str) -> str:
            return link

    # No indented code: in a YAML block, four spaces too many are a slip.
    options = {"html": False, "maxNesting": 20, "typographer": curly_quotes}
    return Parser("js-default", options).disable(["code", "replacements"])  # (c) is not ©


def parse(source: str, curly_quotes: bool = False) -> "Node":
    from markdown_it.tree import SyntaxTreeNode

    try:
        return SyntaxTreeNode(_parser(curly_quotes).parse(source))
    except RecursionError:
        raise RenderError("This text is nested too deeply.") from None


def to_html(node: "Node") -> str:
    """Only the tags and attributes written here can reach a page."""
    if node.type == "text":
        return escape(node.content, quote=False)
    if node.type in ("code_inline", "fence"):
        code = f"<code>{escape(node.content, quote=False)}</code>"
        return scrolling(f"<pre>{code}</pre>", "fig-code") if node.block else code
    if node.type in ("softbreak", "hardbreak", "hr"):
        return "\n" if node.type == "softbreak" else f"<{node.tag}>"
    inner = "".join(map(to_html, node.children))
    if node.type in ("root", "inline") or node.hidden:
        return inner
    if node.type in ("link", "image"):  # a picture is a link until `with_pictures` finds its file
        address, kind = escape(_address(node)), ' class="fig-picture"' * (node.type == "image")
        return f'<a{kind} href="{address}" rel="noreferrer">{inner or address}</a>'
    if node.type == "table":
        return scrolling(f"<table>{inner}</table>", "fig-table")
    tag = _tag(node, inner)
    return f"<{tag}{_attributes(node, tag)}>{inner}</{tag}>"


def links(tree: "Node") -> Iterator[Link]:
    for node in tree.walk():
        if node.type in ("link", "image"):
            yield Link(_address(node), "".join(map(_words, node.children)), node.type == "image")


def with_pictures(html: str, address_of: Callable[[str], str | None]) -> str:
    """Show each picture that has an address on this site. Pages load nothing from elsewhere."""

    def shown(link: re.Match[str]) -> str:
        address = address_of(unescape(link[1]))
        alternative = escape(unescape(re.sub("<[^>]*>", "", link[2])))
        picture = f'<img class="fig-picture" src="{address}" alt="{alternative}">'
        return picture if address else link[0]

    return _PICTURE.sub(shown, html)


def _address(node: "Node") -> str:
    return str(node.attrs.get("href") or node.attrs.get("src", ""))


def _tag(node: "Node", inner: str) -> str:
    if node.type == "heading":  # the page has the h1
        return f"h{min(int(node.tag[1]) + 1, 6)}"
    return "td" if node.type == "th" and not inner else node.tag


def _attributes(node: "Node", tag: str) -> str:
    if "start" in node.attrs:
        return f' start="{int(node.attrs["start"])}"'
    scope = ' scope="col"' if tag == "th" else ""
    return scope + (f' class="fig-{_alignment(node)}"' if _alignment(node) else "")


def _alignment(cell: "Node") -> str:
    return str(cell.attrs.get("style", "")).removeprefix("text-align:")


def to_plain(node: "Node", fill: Fill) -> str:
    """`fill` puts the holes and formulas back, in time for tables and lists to be aligned."""
    if node.type == "inline":
        return tidy(fill(_words(node)))
    if node.type == "fence":
        return _hanging("    ", fill(node.content).rstrip("\n"))
    if node.type == "table":
        rows = [row.children for section in node.children for row in section.children]
        right = {index for index, cell in enumerate(rows[0]) if _alignment(cell) == "right"}
        cells = [[to_plain(cell, fill) for cell in row] for row in rows]
        return "\n".join(columns(cells, right, rule=True))
    blocks = [to_plain(child, fill) for child in node.children]
    if node.type == "bullet_list":
        return "\n".join(_hanging("• ", block) for block in blocks)
    if node.type == "ordered_list":
        numbered = enumerate(blocks, int(node.attrs.get("start", 1)))
        return "\n".join(_hanging(f"{number}. ", block) for number, block in numbered)
    if node.type == "blockquote":
        return _hanging("  ", _joined(blocks))
    return "─" * 20 if node.type == "hr" else _joined(blocks)


def tidy(paragraph: str) -> str:
    """Close the gaps left around a figure or a displayed formula, which is set off by \\f."""
    return _joined(
        piece.strip("\n") if index % 2 else piece.strip()
        for index, piece in enumerate(paragraph.split("\f"))
    )


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _words(node: "Node") -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " " if node.type == "softbreak" else "\n"
    inner = "".join(map(_words, node.children)) if node.children else node.content
    if node.type in ("link", "image") and inner != _address(node):
        return f"{inner} ({_address(node)})".lstrip()
    return inner


def _hanging(marker: str, block: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), block)
