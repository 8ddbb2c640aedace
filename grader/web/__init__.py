"""The web service."""

from flask import Flask
from jinja2 import StrictUndefined
from werkzeug.middleware.proxy_fix import ProxyFix

from grader.storage.database import open_engine
from grader.web import (
    access,
    accounts,
    explore,
    failures,
    home,
    lti,
    pages,
    platforms,
    practice,
    sso,
    staff,
    student,
    visit,
)
from grader.web.settings import Settings

AUDIENCES = (home, accounts, practice, explore, student, staff, lti, sso, platforms)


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
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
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
