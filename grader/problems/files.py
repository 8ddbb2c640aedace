"""The files beside a spec: pictures, and networks in BIF."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from hashlib import sha256
from pathlib import PurePosixPath
from urllib.parse import unquote

from quicktions import Fraction

from grader.problems.errors import Fault
from grader.quoting import did_you_mean, shorten
from reference import ModelError, Network, Node

MAX_FILES = 20
MAX_FILE_BYTES = 2_000_000
MAX_TOTAL_BYTES = 5_000_000
PICTURES_ADDRESS = "/pictures"
# With these a browser runs nothing in a picture, even when it is opened on its own.
PICTURE_HEADERS = {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
}

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
NETWORK_SUFFIXES = (".bif", ".bif.gz")
FILE_SUFFIXES = PICTURE_SUFFIXES + NETWORK_SUFFIXES

_SIGNATURES = {
    "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
# Each format that is not read: its suffixes, and what its text has near the start.
_OTHER_NETWORKS = {
    "XMLBIF": ((".xml", ".xmlbif", ".bifxml", ".xbif"), r"<BIF\b"),
    "GeNIe XDSL": ((".xdsl",), r"<smile\b"),
    "Hugin NET": ((".net", ".hkb", ".oobn"), r"(?m)^\s*net\s*\{"),
    "Netica": ((".dne", ".dnet", ".neta"), r"\[DNET-1\]"),
    "MSBN DSC or XBN": ((".dsc", ".xbn"), r"(?m)^\s*belief network\b|<ANALYSISNOTEBOOK"),
    "UAI": ((".uai",), r"\A\s*(?:BAYES|MARKOV)\s"),
    "R data": ((".rda", ".rds", ".rdata"), r"\ARD[AX]\d"),
}


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    media_type: str
    name: str  # a digest of the data, so that a name such as answer-b.png gives nothing away

    @property
    def address(self) -> str:
        return f"{PICTURES_ADDRESS}/{self.name}"


def files_named_in(source: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of the files whose names occur in a spec. No other is read."""
    text = unicodedata.normalize("NFC", unquote(source)) if files else ""
    return {
        name: files[name]
        for name in sorted(files)
        if name.lower().endswith(FILE_SUFFIXES)
        and re.search(rf"(?<![\w-]){re.escape(_plain(name))}(?![\w-]|\.\w)", text)
    }


def _plain(name: str) -> str:
    """macOS spells the accents in a file's name apart from their letters."""
    return unicodedata.normalize("NFC", name).removeprefix("./")


def check_file(name: str, data: bytes) -> None:
    """Raises `Fault` unless this is a picture or a network that a spec can use."""
    if name.lower().endswith(NETWORK_SUFFIXES) or _other_format(name):
        _read_network(name, data)
    else:
        read_picture(name, data)


def _check_size(name: str, data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise Fault(f"{name} is too large: a file may have {MAX_FILE_BYTES // 10**6} MB")


def read_picture(name: str, data: bytes) -> Picture:
    """The content decides the type, since a renamed JPEG is still a JPEG."""
    _check_size(name, data)
    kind = next((kind for kind, start in _SIGNATURES.items() if start.match(data)), None)
    if not name.lower().endswith(PICTURE_SUFFIXES) or not (kind or _is_svg(name, data)):
        raise Fault(f"{name} is not a picture in PNG, JPEG, GIF, WebP or SVG")
    digest = sha256(data).hexdigest()[:32]
    return Picture(data, f"image/{kind or 'svg+xml'}", f"{digest}.{kind or 'svg'}")


def _is_svg(name: str, data: bytes) -> bool:
    from defusedxml import ElementTree  # type: ignore[import-untyped]

    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):  # or entities, or an odd encoding
        return False
    for element in root.iter():
        handlers = [key for key in element.attrib if key.lower().startswith("on")]
        if handlers or element.tag.rpartition("}")[2].lower() == "script":
            raise Fault(f"{name} holds a script; export it as plain SVG or as PNG")
    return bool(root.tag == "{http://www.w3.org/2000/svg}svg")


def _other_format(name: str, text: str = "") -> str | None:
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    for format, (suffixes, start) in _OTHER_NETWORKS.items():
        if suffix in suffixes or re.search(start, text[:2_000]):
            return f"{name} is in the {format} format; export it as BIF, the one that is read"
    return None


@lru_cache(maxsize=32)
def _read_network(name: str, data: bytes) -> Network:
    from reference import bif

    if refusal := _other_format(name):
        raise Fault(refusal)
    _check_size(name, data)
    text = ""
    try:
        text = bif.as_text(data, is_packed=name.lower().endswith(".gz"))
        return Network(map(_exact, Network(bif.parse(text)).tables.values()))
    except ModelError as error:
        raise Fault(_other_format(name, text) or f"{name}: {error}") from error


def _exact(node: Node) -> Node:
    """The file's decimals as fractions. A row such as 0.333, 0.333, 0.333 stays in floats."""
    exact = ([Fraction(Decimal(repr(p))) for p in row] for row in node.rows)
    rows = [row if sum(row) == 1 else floats for row, floats in zip(exact, node.rows, strict=True)]
    return node._replace(rows=rows)


class Files:
    """The files that one spec names."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._networks: dict[str, Network] = {}
        self.pictures: dict[str, Picture] = {}

    def add(self, name: str, data: bytes) -> None:
        name = _plain(name)
        if name.lower().endswith(NETWORK_SUFFIXES):
            self._networks[name] = _read_network(name, data)
        else:
            self.pictures[name] = read_picture(name, data)
        self._sizes[name] = len(data)
        if len(self._sizes) > MAX_FILES or sum(self._sizes.values()) > MAX_TOTAL_BYTES:
            raise Fault(f"a spec may have {MAX_FILES} files, {MAX_TOTAL_BYTES // 10**6} MB in all")

    def read_network(self, file: str) -> Network:
        """The network in a BIF file beside the spec, with the file's decimals as exact numbers."""
        name = _plain(file)
        if name not in self._networks:
            wrong = f"{shorten(name)} is not a network, whose name ends in .bif or .bif.gz"
            is_bif = name.lower().endswith(NETWORK_SUFFIXES)
            raise Fault(_other_format(name) or (self._missing(name) if is_bif else wrong))
        return self._networks[name]

    def address_of(self, written: str) -> str | None:
        """Where pages find the picture that a text links to."""
        picture = self.pictures.get(_plain(unquote(written)))
        return picture.address if picture else None

    def check_picture(self, address: str, alternative: str) -> None:
        name = shorten(unquote(address))
        if re.match(r"\w+:|//", address):
            raise Fault(
                "pages load no picture from elsewhere; save it beside the spec, and write"
                " ![what it shows](name.png)"
            )
        if not address.lower().endswith(PICTURE_SUFFIXES):
            raise Fault(f"{name} is not a picture in PNG, JPEG, GIF, WebP or SVG")
        if not self.address_of(address):
            raise Fault(self._missing(name))
        if not alternative.strip():
            raise Fault(f"say what it shows, for those who cannot see it: ![like this]({name})")

    def _missing(self, name: str) -> str:
        if "/" in _plain(name):
            return f"{name} is in a folder; put it beside the spec, and give only its name"
        return f"there is no file {name} beside the spec{did_you_mean(name, self._sizes)}"
