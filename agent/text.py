"""Sentences, words and languages."""

import re
from collections.abc import Iterable

_SENTENCE = re.compile(r"\S.*?(?:[.!?…]+[\"'”»)]*(?=\s)|[。！？]+|$)", re.MULTILINE)
_WORD = re.compile(r"\w+")
_CYRILLIC = re.compile(r"[а-яё]", re.IGNORECASE)
_STEM = 5
HAN = re.compile(r"[\u4e00-\u9fff]")


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def stems(text: str) -> set[str]:
    """Word beginnings: a stand-in for lemmas that serves English and Russian alike."""
    return {re.sub("[sаеиоуыюяй]+$", "", word)[:_STEM] for word in words(text) if len(word) > 3}


def passages(text: str, size: int) -> list[str]:
    """`text` as runs of whole sentences of at most `size` characters; a longer one is split."""
    runs: list[str] = []
    for sentence in sentences(text):
        for piece in _pieces(sentence, size):
            if runs and len(runs[-1]) + len(piece) < size:
                runs[-1] += " " + piece
            else:
                runs.append(piece)
    return runs


def _pieces(sentence: str, size: int) -> Iterable[str]:
    return re.findall(rf"\S.{{0,{size - 1}}}(?=\s|$)|\S{{{size}}}", sentence)


def language_of(text: str) -> str:
    """Which of the three languages that the models read a text is in, going by its script."""
    if HAN.search(text):
        return "zh"
    return "ru" if 2 * len(_CYRILLIC.findall(text)) > sum(map(str.isalpha, text)) else "en"
