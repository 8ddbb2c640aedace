"""The text of a file, however an editor or a spreadsheet saved it."""


def decode(data: bytes) -> str | None:
    r"""UTF-8, UTF-16 or Windows-1252, without a byte-order mark. None if it is none of them.

    >>> decode("Zoë".encode("utf-16")), decode(b"Zo\xeb")
    ('Zoë', 'Zoë')
    """
    from charset_normalizer import from_bytes

    # With a sample of one character, the first encoding that fits all the bytes wins. On a longer
    # one the library judges how much like prose it looks, and takes "1.5×10⁻¹" for mojibake.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=1, threshold=10
    ).best()
    return None if match is None else str(match)
