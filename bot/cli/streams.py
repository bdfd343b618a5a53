"""Standard input and output."""

import sys
from io import TextIOWrapper


def use_utf8() -> None:
    """Whatever the locale. A byte-order mark on the input is dropped."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
