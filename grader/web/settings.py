"""What an operator chooses when starting the service."""

from dataclasses import dataclass, field

from sqlalchemy import URL

from grader.campus.provider import Provider


@dataclass(frozen=True)
class Settings:
    database: URL
    secret_key: str = field(repr=False)
    url: str | None = None  # the address that people use, if not the one they are seen to use
    public_pages: bool = True  # whether practice and the explorers need no account
    provider: Provider | None = None  # of single sign-on
    passwords: bool = True  # off, single sign-on and launches are the only ways in

    @property
    def is_behind_tls(self) -> bool:
        """We speak no TLS ourselves, so an https address means that one proxy stands in front."""
        return bool(self.url and self.url.startswith("https://"))

    def cookie_name(self, name: str) -> str:
        """The prefix stops other hosts of the campus's domain from setting the cookie."""
        return f"__Host-{name}" if self.is_behind_tls else name
