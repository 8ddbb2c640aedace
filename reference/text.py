"""Bytes to text. Every text file is read through here: networks, specs and tables."""


def decode(data: bytes) -> str | None:
    """The text of a file in UTF-8, UTF-16 or Windows-1252. None if it is not text."""
    from charset_normalizer import from_bytes  # late, since it is slow to import

    # With a sample of one character, the first encoding that fits all the bytes wins. On a longer
    # one the library judges how much like prose it looks, and takes "1.5×10⁻¹" for mojibake.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=1, threshold=10
    ).best()
    return None if match is None or "\0" in str(match)[:20] else str(match)
