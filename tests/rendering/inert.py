"""What all rendered HTML must satisfy, as judged by a real HTML parser."""

from selectolax.lexbor import LexborHTMLParser

FORBIDDEN = {"script", "style", "img", "iframe", "object", "embed", "link", "form", "input", "b"}


def inert(output):
    page = LexborHTMLParser(str(output.html))
    for node in page.css("*"):
        assert node.tag not in FORBIDDEN
        for name, value in node.attributes.items():
            assert name not in ("style", "id", "src") and not name.startswith("on")
            assert name != "href" or not value.lower().startswith(("javascript:", "data:"))
    return page
