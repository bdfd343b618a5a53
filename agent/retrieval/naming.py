"""Finding the texts that name someone whom a message names. An embedding keeps little of a name."""

from collections.abc import Sequence
from functools import lru_cache

from agent.dates.tense import analyser
from agent.retrieval.questions import Question, search_words
from agent.text import capitalised, stem


def naming(question: Question, texts: Sequence[str]) -> set[str]:
    """Returns those of the texts that share a name with a message, in any case or inflection.

    A word is a name if the message or any of the texts capitalises it within a sentence.
    """
    asked = _forms_of(" ".join(question.words))
    sharing = sharing_a_word(question, texts)
    names = asked & _forms_of(
        " ".join(w for it in (question.text, *sharing) for w in capitalised(it))
    )
    return {it for it in sharing if names & _forms_of(it)}


def sharing_a_word(question: Question, texts: Sequence[str]) -> list[str]:
    """Returns those of the texts that have one of a message's main words."""
    asked = _forms_of(" ".join(question.words))
    return [it for it in texts if asked & _forms_of(it)]


def _forms_of(text: str) -> set[str]:
    return {form for word in search_words(text) for form in _forms(word)}


@lru_cache(2**14)
def _forms(word: str) -> frozenset[str]:
    """The stemmer parts «Иван» from «Ивану», and «Муся» from «Мусе»."""
    if word.isascii():
        return frozenset([stem(word)])
    forms = word, *(it.normal_form for it in analyser().parse(word)[:2])
    return frozenset(it.rstrip("аеиоуыэюяйь") or it for it in forms)
