"""The web service."""

from copy import deepcopy
from functools import lru_cache
from typing import Any

from flask import Flask
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import URLSafeTimedSerializer
from werkzeug.middleware.proxy_fix import ProxyFix

from grader.campus import sender  # noqa: F401 (no route imports this task)
from grader.storage.database import open_engine
from grader.web import (
    access,
    accounts,
    admin,
    assets,
    explore,
    failures,
    home,
    lti,
    manual,
    pages,
    pictures,
    platforms,
    practice,
    sso,
    staff,
    student,
    visit,
    written,
)
from grader.web.settings import Settings

AUDIENCES = (
    home,
    admin,
    assets,
    pictures,
    accounts,
    practice,
    explore,
    manual,
    student,
    written,
    staff,
    lti,
    sso,
    platforms,
)


class AgelessSerializer(URLSafeTimedSerializer):
    """A browser sends the same cookie over and over, so each is verified once."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._verified = lru_cache(maxsize=2048)(super().loads)

    def loads(self, s: str | bytes, *_: Any, **__: Any) -> Any:
        return deepcopy(self._verified(s))


class Sessions(SecureCookieSessionInterface):
    """Sign-ins expire in the database. Flask's own check of a cookie's age would also refuse one
    from the future, and so sign everyone out when the server's clock is set back."""

    def __init__(self, secret_key: str) -> None:
        self._signing = AgelessSerializer(
            secret_key,
            salt=self.salt,
            serializer=self.serializer,
            signer_kwargs={
                "key_derivation": self.key_derivation,
                "digest_method": self.digest_method,
            },
        )

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        return self._signing


def create_app(settings: Settings) -> Flask:
    """An app on a database that is migrated already."""
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=settings.secret_key,
        SESSION_COOKIE_NAME=settings.cookie_name("grader"),
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.is_behind_tls,
        WTF_CSRF_TIME_LIMIT=None,  # the default hour is less than a homework takes
        MAX_FORM_MEMORY_SIZE=None,  # each route limits its whole body instead
        SEND_FILE_MAX_AGE_DEFAULT=3600,
    )
    app.session_interface = Sessions(settings.secret_key)
    app.extensions.update(settings=settings, engine=open_engine(settings.database))
    if settings.is_behind_tls:
        app.wsgi_app = ProxyFix(app.wsgi_app)  # type: ignore[method-assign]
    visit.install(app)
    pages.install(app)
    failures.install(app)
    for audience in AUDIENCES:
        app.register_blueprint(audience.blueprint)
    access.require_rules(app)
    return app
