"""Whether a text has another's words, in the same language or in translation."""

from collections.abc import Sequence

from agent.protocols import Encoder
from agent.retrieval.questions import Question
from agent.text import sentences, stem

_SYNONYM = 0.8
"""The cosine from which two words mean the same. "Brother" and "sister" have 0.7."""
_TRANSLATION = 0.6
"""The same for two scripts, where a name's spellings have no more."""


def main_words(text: str) -> list[str]:
    return [word for it in sentences(text) for word in Question.read(it, None).words]


def stems(text: str) -> set[str]:
    return set(map(stem, main_words(text)))


def has_most(found: set[str], of: set[str]) -> bool:
    return 2 * len(found & of) > len(of)


def restates(text: str, fact: str) -> bool:
    """Whether one of a text's sentences only says a fact again."""
    own = stems(fact)
    return any(said <= own and has_most(said, own) for said in map(stems, sentences(text)))


def has_synonyms(text: str, wanted: Sequence[str], encoder: Encoder) -> bool:
    """Whether a text has most of some words, or others that mean the same."""
    found = {own for own, _, cosine in _pairs(wanted, text, encoder) if cosine >= _SYNONYM}
    return has_most(found, set(wanted))


def taken_from(source: str, text: str, encoder: Encoder) -> set[str]:
    """Returns the stems of a source's words that a text has, as they are or translated."""
    said = main_words(source)
    scripts = {word.isascii() for word in (*said, *main_words(text))}
    pairs = _pairs(said, text, encoder) if len(scripts) > 1 else []
    return (stems(source) & stems(text)) | {
        stem(own)
        for own, other, cosine in pairs
        if own.isascii() != other.isascii() and cosine >= _TRANSLATION
    }


def _pairs(said: Sequence[str], text: str, encoder: Encoder) -> list[tuple[str, str, float]]:
    """Returns each of some words with each of a text's, and their cosine. Numbers have none."""
    own, others = ([it for it in side if it.isalpha()] for side in (said, main_words(text)))
    if not (own and others):
        return []
    cosines = encoder.candidates(own) @ encoder.candidates(others).T
    return [(a, b, float(cosines[i, j])) for i, a in enumerate(own) for j, b in enumerate(others)]
