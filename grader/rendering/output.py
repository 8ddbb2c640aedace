"""What rendering gives back: one thing in two forms, for a page and for a terminal."""

from collections.abc import Callable

from markupsafe import Markup

from grader.errors import InputError


class RenderError(InputError):
    """A formula, table or figure cannot be drawn as its author gave it."""


class Output:
    """Each form is made when it is first asked for, and may raise `RenderError` then."""

    __slots__ = ("_html", "_make_html", "_make_plain", "_plain")

    def __init__(self, html: Callable[[], str], plain: Callable[[], str]) -> None:
        self._make_html, self._make_plain = html, plain
        # Not functools.cached_property: in Python 3.11 it holds one lock for all instances.
        self._html: Markup | None = None
        self._plain: str | None = None

    @property
    def html(self) -> Markup:
        if self._html is None:
            self._html = Markup(self._make_html())
        return self._html

    @property
    def plain(self) -> str:
        if self._plain is None:
            self._plain = self._make_plain()
        return self._plain

    def __html__(self) -> Markup:
        return self.html

    def __str__(self) -> str:
        return self.plain


class Figure(Output):
    """A drawing or a table. It always stands on lines of its own."""

    __slots__ = ()


class Text(Output):
    """Rendered Markdown."""

    __slots__ = ()

    @classmethod
    def literal(cls, text: str) -> "Text":
        """Text in which nothing has a special meaning, such as what a user typed."""
        return cls(lambda: Markup("<p>{}</p>").format(text), lambda: text)

    @property
    def inline(self) -> Markup:
        """The HTML without its `<p>` if it is one paragraph, for a label or a legend."""
        html = str(self.html)
        if html.startswith("<p>") and html.find("</p>") == len(html) - len("</p>"):
            return Markup(html[len("<p>") : -len("</p>")])
        return self.html


def scrolling(html: str, kind: str) -> str:
    """A block that scrolls sideways, also by keyboard, where the screen is too narrow for it."""
    return f'<div class="fig-scroll {kind}" tabindex="0">{html}</div>'
