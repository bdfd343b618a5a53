"""The interface's languages.

The catalogues are compiled as they are loaded, so that no clone, install or build has a step for
it, and no compiled file can fall behind its source.
"""

from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
"""Holds LANGUAGE.po for each language but English."""

language = ContextVar("language", default="en")
"""That of the person who is being answered."""


@cache
def catalogues() -> dict[str, GNUTranslations]:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    found = {}
    for path in sorted(LOCALES.glob("*.po")):
        write_mo(compiled := BytesIO(), read_po(BytesIO(path.read_bytes())))
        found[path.stem] = GNUTranslations(BytesIO(compiled.getvalue()))
    return found


def gettext(text: str) -> str:
    """For code that also runs outside Telegram, where aiogram's `gettext` would raise."""
    catalogue = None if language.get() == "en" else catalogues().get(language.get())
    return catalogue.gettext(text) if catalogue else text
