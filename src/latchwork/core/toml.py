"""Reading the TOML files that users write."""

import os
from typing import Any

from latchwork.core.errors import BadInput
from latchwork.core.text import quoted


def decode_text(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{source} is not UTF-8 text; save it again as UTF-8.") from None


def read_text(path: str | os.PathLike[str], largest: int) -> str:
    """A file's text, unless it has more than `largest` bytes."""
    source = os.fspath(path)
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - pathlib is slow to import
            data = file.read(largest + 1)
    except OSError as error:
        raise BadInput(
            f"{source or quoted(source)} cannot be read ({error.strerror}); check the path."
        ) from None
    if len(data) > largest:
        raise BadInput(f"{source} is over the limit of {largest:,} bytes; shorten it.")
    return decode_text(data, source)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{source} is not valid TOML: {error}.") from None
