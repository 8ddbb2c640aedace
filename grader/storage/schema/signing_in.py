"""Accounts and signing in."""

from sqlalchemy import (
    Column,
    Double,
    Table,
    Text,
)

from grader.storage.schema.columns import Moment, created, metadata, owner, required, serial

secrets = Table("secrets", metadata, required("name", primary_key=True), required("value"))

accounts = Table(
    "accounts",
    metadata,
    serial(),
    required("login", unique=True),
    required("name"),
    required("rank"),
    Column("password_hash", Text),
    created(),
    sqlite_autoincrement=True,
)

# Who an account is to a sign-on provider or a learning platform.
identities = Table(
    "identities",
    metadata,
    required("issuer", primary_key=True),
    required("subject", primary_key=True),
    owner("account_id", "accounts", index=True),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    required("token_hash", primary_key=True),
    owner("account_id", "accounts", index=True),
    required("expires_at", Moment, index=True),
)

throttles = Table(
    "throttles",
    metadata,
    required("key", primary_key=True),
    required("limited_until", Double, index=True),
)

links = Table(
    "links",
    metadata,
    required("token_hash", primary_key=True),
    required("purpose"),
    owner("enrolment_id", "enrolments", nullable=True, index=True),
    owner("account_id", "accounts", nullable=True, index=True),
    owner("maker_id", "accounts", nullable=True),
    required("expires_at", Moment),
)

receipts = Table(
    "receipts",
    metadata,
    required("key", primary_key=True),
    Column("record", Text, unique=True),  # the address of what the post is changing just now
    Column("reply", Text),  # encrypted; empty until the post is answered
    required("expires_at", Moment, index=True),
)
