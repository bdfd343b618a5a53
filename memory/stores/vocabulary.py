"""Comparing texts by their main words, with Postgres's stemmers and stop words."""

import re
from collections.abc import Collection, Iterable

from sqlalchemy import ARRAY, Text, bindparam, func, literal_column
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.columns import storable
from memory.tables.facts import BankLine

ERASED = "[erased]"

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
"""Chinese and Japanese are written without spaces, so each character counts as a word."""
_ERASED_RUN = re.compile(rf"{re.escape(ERASED)}(?: ?{re.escape(ERASED)})+")
_GIVEN = func.unnest(bindparam("words", type_=ARRAY(Text))).column_valued()
# This configuration stems Latin words as English, and Cyrillic ones as Russian.
_STEMS = select(
    _GIVEN, func.tsvector_to_array(func.to_tsvector(literal_column("'russian'"), _GIVEN))
)


def words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def sentences(text: str) -> list[str]:
    return re.split(r"[.!?]\s|\n", text)


class Vocabulary:
    """The stems of the words that it has been shown. Stop words have none."""

    def __init__(self, session: AsyncSession) -> None:
        self._session = session
        self._stems: dict[str, str] = {}
        self._small_talk: set[str] | None = None

    async def learn(self, texts: Iterable[str]) -> None:
        """Looks up the words of these texts, which the other methods can then be given."""
        if new := {word for text in texts for word in words(text)} - self._stems.keys():
            for word, stems in await self._session.exec(_STEMS, params={"words": storable([*new])}):
                # What an apostrophe leaves, as in "I've", is no word.
                is_ending = len(word) < 3 and word.isascii() and word.isalpha()
                self._stems[word] = "" if is_ending else " ".join(stems)

    def stems(self, *texts: str) -> set[str]:
        return {stem for text in texts for word in words(text) if (stem := self._stems[word])}

    async def small_talk(self) -> set[str]:
        """Returns the stems in the starter bank, which tell nothing about anyone."""
        if self._small_talk is None:
            starter = select(BankLine.text).where(BankLine.source == "starter")
            lines = (await self._session.exec(starter)).all()
            await self.learn(lines)
            self._small_talk = self.stems(*lines)
        return self._small_talk

    def redacted(self, text: str, stems: Collection[str]) -> str:
        """Returns `text` with a placeholder for each run of words that have those stems."""
        marked = _WORD.sub(
            lambda it: ERASED if self._stems[it[0].casefold()] in stems else it[0], text
        )
        return _ERASED_RUN.sub(ERASED, marked)


def names_in(text: str) -> list[str]:
    """Returns the words that are capitalised, or hold a digit, and don't open a sentence."""
    return [
        word
        for sentence in sentences(text)
        for word in _WORD.findall(sentence)[1:]
        if len(word) > 2 and (word[0].isupper() or any(map(str.isdigit, word)))
    ]
