"""Whose life a message is about.

"Where do I live?" and "Where do you live?" are all but the same to the retriever, so a small model
of the wording tells them apart.
"""

from enum import StrEnum

from agent.text import clauses, sentences
from agent.wording import PatternModel

_MODEL = PatternModel("subjects.txt")
_LAST = 6
"""How many of a message's sentences, and of their clauses, are read."""


class Subject(StrEnum):
    SPEAKER = "asks of speaker"
    TALK = "asks of talk"
    """It asks about, or takes for granted, something that the two have said or done."""
    ADVICE = "asks advice"
    """The speaker's facts may bear on the answer, though they aren't asked for."""
    PERSONA = "asks of persona"
    TELLS = "tells"
    """It states something lasting about the speaker's life."""
    NOT_LASTING = "not lasting"
    """It speaks of them as a wish, a mood, an idiom, a pretence or a text to translate does."""


_PEOPLE = {Subject.SPEAKER, Subject.PERSONA}
_STATEMENTS = {None, Subject.TELLS, Subject.NOT_LASTING}
_BARS = {Subject.TELLS: -0.4, Subject.PERSONA: -0.2, Subject.NOT_LASTING: 0.1}
"""The usual bar is 0. Common subjects have more wordings than examples can show."""


def subject_of(sentence: str) -> Subject | None:
    """Returns None for small talk, and for a question about anyone or anything else."""
    label, score = max(_MODEL.scores(sentence).items(), key=lambda pair: pair[1])
    return Subject(label) if score > _BARS.get(Subject(label), 0) else None


def subjects(message: str) -> set[Subject | None]:
    """Returns the subjects of a message's questions or, if it has none, of its last sentence."""
    read = [(it, subject_of(it)) for it in sentences(message)[-_LAST:]]
    asked = [(it, about) for it, about in read if "?" in it or about not in _STATEMENTS]
    found: set[Subject | None] = set()
    for sentence, about in asked or read[-1:]:
        # One sentence may ask of both: "What's my name, and what's yours?"
        parts = clauses(sentence)[-_LAST:] if about is not Subject.TALK else []
        both = {subject_of(part) for part in parts if len(parts) > 1} & _PEOPLE
        found |= ({about} - {None} | both) or {None}
    return found
