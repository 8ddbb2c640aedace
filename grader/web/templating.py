"""Jinja, without the features that we do not use and that cost time on every page."""

from collections.abc import Callable, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from flask.templating import Environment
from jinja2 import StrictUndefined
from jinja2.runtime import Context

OPTIONS = {
    "trim_blocks": True,
    "lstrip_blocks": True,
    "undefined": StrictUndefined,
    "cache_size": -1,  # a plain dict
}


@cache
def static_path() -> str:
    """Changes with the static files, so that no browser mixes an old script with a new page."""
    files = sorted(Path(__file__).with_name("static").iterdir())
    return f"/static/{crc32(b''.join(map(Path.read_bytes, files))):x}/"


class PlainCalls(Context):
    def call(
        self,
        function: Callable[..., Any],
        /,
        *args: Any,
        _loop_vars: object = None,
        _block_vars: object = None,
        **kwargs: Any,
    ) -> Any:
        """No function of ours has `@pass_context`, so no call needs to look for it."""
        return function(*args, **kwargs)


class Templates(Environment):
    context_class = PlainCalls

    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        return source.replace('"/static/', f'"{static_path()}')

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of mappings is walked at every import, a tenth of a page's time."""
        return self.globals | dict(d) if d else self.globals
