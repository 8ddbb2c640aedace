"""What rendering gives back: one thing in two forms, for a page and for a terminal."""

from collections.abc import Callable

from markupsafe import Markup

from grader.errors import InputError
from grader.lazy import lazy


class RenderError(InputError):
    """A formula, table or figure cannot be drawn as its author gave it."""

    near: tuple[str, ...] = ()  # pieces of the text at fault, in order, by which to find its line
    lines_in = 0  # how many lines of that text come before the fault


class Output:
    """Each form is made when it is first asked for, and may raise `RenderError` then."""

    def __init__(self, html: Callable[[], str], plain: Callable[[], str]) -> None:
        self._make_html, self._make_plain = html, plain

    @lazy
    def html(self) -> Markup:
        return Markup(self._make_html())

    @lazy
    def plain(self) -> str:
        return self._make_plain()

    def __html__(self) -> Markup:
        return self.html

    def __str__(self) -> str:
        return self.plain


class Figure(Output):
    """A drawing or a table. It always stands on lines of its own."""


class Text(Output):
    """Rendered Markdown."""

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
