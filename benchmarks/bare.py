"""The baseline of the rush: one read per request, one durable insert per post, a one-line page.

It runs on the service's own database settings and gunicorn settings, so that the ratio shows
only what the product adds. Usage: python -m benchmarks.bare DATA PORT
"""

import sys
from pathlib import Path

from flask import Flask, redirect, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Column, Integer, MetaData, Table, Text, bindparam, insert, select

from grader.storage import upgrading
from grader.storage.database import open_engine, writing
from grader.web.server import Server

metadata = MetaData()
pages = Table("bare_pages", metadata, Column("id", Integer, primary_key=True), Column("text", Text))
posts = Table("bare_posts", metadata, Column("id", Integer, primary_key=True), Column("text", Text))
READ, WRITE = select(pages.c.text).where(pages.c.id == bindparam("id")), insert(posts)


def create_app(data: Path) -> Flask:
    with upgrading.connect(data, create=True) as db:
        metadata.create_all(db)
        db.execute(insert(pages), {"text": "A problem"})
        engine = open_engine(db.engine.url)
    app = Flask(__name__)
    app.extensions["engine"] = engine

    @app.route("/<path:path>", methods=["GET", "POST"])
    def problem(path: str) -> ResponseReturnValue:
        with engine.connect() as db:
            text = db.scalar(READ, {"id": 1})
            if request.method == "GET":
                return f"<p>{text}</p>"
            with writing(db):
                db.execute(WRITE, {"text": request.form.get("posterior")})
        return redirect(request.path)

    return app


if __name__ == "__main__":
    app = create_app(Path(sys.argv[1]))
    Server(app, f"127.0.0.1:{sys.argv[2]}", 2, lambda: print("Serving on", flush=True)).run()
