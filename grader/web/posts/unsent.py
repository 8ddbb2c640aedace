"""A post that could not be taken: its text is shown again, and can be sent again by its owner."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from flask import request, session
from itsdangerous import BadData, URLSafeSerializer

from grader.web.pages import local_path, words
from grader.web.posts import csrf, stamps
from grader.web.posts.sealing import seal, unseal
from grader.web.visit import current

ARRIVED = "form-arrived"
HAD_FILE = "form-had-file"
ARRIVAL_LIFETIME = timedelta(weeks=1)
ARRIVALS_KEPT = 5  # in the cookie
MAX_CHARACTERS = 2**20  # what the sign-in form can carry


@dataclass(frozen=True)
class Unsent:
    action: str
    fields: list[tuple[str, str]]

    @classmethod
    def posted(cls) -> Self:
        fields = [field for field in request.form.items(multi=True) if field[0] != csrf.FIELD]
        return cls(stamps.here(), fields + [(HAD_FILE, "yes")] * any(request.files.values()))

    @classmethod
    def unsealed(cls, sealed: str) -> Self | None:
        kept = unseal(sealed, current().settings.secret_key)
        return kept and cls(kept["action"], [(name, text) for name, text in kept["fields"]])

    def sealed(self) -> str:
        """To be carried through a sign-in, which may turn out to be someone else's."""
        return seal(asdict(self), current().settings.secret_key)

    def _field(self, name: str) -> str:
        return dict(self.fields).get(name, "")

    @property
    def owner(self) -> str:
        return self._field(stamps.OWNER)

    @property
    def page(self) -> str:
        return local_path(self._field(stamps.PAGE) or self.action)

    @property
    def had_file(self) -> bool:
        """A chosen file cannot be kept, so its post cannot be sent again."""
        return bool(self._field(HAD_FILE))

    @property
    def is_small(self) -> bool:
        return sum(len(name) + len(text) for name, text in self.fields) <= MAX_CHARACTERS

    def typed(self) -> dict[str, str]:
        """The text by the label that the page gave it, in the page's order."""
        by_name: dict[str, list[str]] = {}
        for name, text in self.fields:
            if text.strip():
                by_name.setdefault(name, []).append(text)
        labels = stamps.read(self._field(stamps.LABELS)) or {
            name: words(name).capitalize() for name in by_name if "-" not in name
        }
        return {label: "; ".join(by_name[n]) for n, label in labels.items() if n in by_name}

    def with_arrival(self, at: datetime) -> Self:
        """Sign the time together with the owner, the address and every field.

        The cookie gets it too, since people also reload, or go back and submit again.
        """
        if not self.owner:
            return self
        signed = _signer().dumps([self.arrival(at).isoformat(), self._digest()])
        others = [each for each in session.get(ARRIVED, []) if each != signed]
        session[ARRIVED] = [*others, signed][-ARRIVALS_KEPT:]
        return replace(self, fields=[*self._without(ARRIVED), (ARRIVED, signed)])

    def arrival(self, now: datetime) -> datetime:
        """When these very fields first met a fault of ours, if they did; otherwise `now`."""
        ours, times = self._digest(), [now]
        for signed in (self._field(ARRIVED), *session.get(ARRIVED, [])):
            with suppress(BadData):
                time, digest = _signer().loads(signed)
                times += [datetime.fromisoformat(time)] * (digest == ours)
        return min(time for time in times if time >= now - ARRIVAL_LIFETIME)

    def _without(self, *names: str) -> list[tuple[str, str]]:
        return [field for field in self.fields if field[0] not in names]

    def _digest(self) -> str:
        """A browser may change line ends, and the order of fields with different names."""
        fields = sorted(self._without(ARRIVED, stamps.ID), key=lambda field: field[0])
        lines = [(name, text.splitlines()) for name, text in fields]
        return hashlib.sha256(json.dumps([self.action, lines]).encode()).hexdigest()


def first_arrival() -> datetime:
    """The time from which the present post counts."""
    now = current().at
    return Unsent.posted().arrival(now) if ARRIVED in request.form or ARRIVED in session else now


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current().settings.secret_key, salt="first arrival")
