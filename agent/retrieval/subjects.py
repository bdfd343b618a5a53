"""Whose life a message is about, or whether it asks what only the clock can tell.

"Where do I live?" and "Where do you live?" are all but the same to the retriever, so a small model
of the wording tells them apart.
"""

import math
from enum import StrEnum

from agent.protocols import Encoder
from agent.text import clauses, sentences
from agent.wording import PatternModel
from agent.wording.meaning import MeaningModel, pooled

_STATING = PatternModel("subjects.txt")
_ASKING = MeaningModel("asking.txt", others=["subjects.txt"])
_LAST = 4
"""How many of a message's sentences, and of their clauses, are read."""
_READ = 400
"""Characters from the end of a message."""


class Subject(StrEnum):
    SPEAKER = "asks of speaker"
    TALK = "asks of talk"
    """It asks about, or takes for granted, something that the two have said or done."""
    ADVICE = "asks advice"
    """The speaker's facts may bear on the answer, though they aren't asked for."""
    PERSONA = "asks of persona"
    DAY = "asks the day"
    TIME = "asks the time"
    GAP = "asks the gap"
    """It asks how long it is since the two last talked."""
    TELLS = "tells"
    """It states something lasting about the speaker's life."""
    NOT_LASTING = "not lasting"
    """It speaks of them as a wish, a mood, an idiom, a pretence or a text to translate does."""


OF_MEMORY = frozenset({Subject.SPEAKER, Subject.TALK})
OF_CLOCK = frozenset({Subject.DAY, Subject.TIME, Subject.GAP})
_STATED = {Subject.TELLS: -0.4, Subject.NOT_LASTING: 0.1}
_ASKED = {Subject.PERSONA: -0.3, Subject.SPEAKER: -0.1, Subject.ADVICE: -0.2}
_ASKED |= dict.fromkeys(OF_CLOCK, 0.05)
"""The score that a subject needs, if not 0. Common ones have more wordings than examples show."""
_IN_A_PART = 0.25
"""What a clause needs more, or a sentence that isn't punctuated or placed as a question is."""


def subject_of(sentence: str) -> Subject | None:
    """Returns how a sentence speaks of its writer's life, if it does."""
    label, score = max(_STATING.scores(sentence).items(), key=lambda pair: pair[1])
    return Subject(label) if score > _STATED.get(Subject(label), math.inf) else None


def subjects(message: str, encoder: Encoder) -> set[Subject]:
    """Returns what a message asks about or, if nothing, how its last sentence speaks.

    It is read whole and in parts. Chatter can hide a question, one sentence may ask of both people,
    and "Which did you like best?" is about the persona unless "I sent you my poems" came before.
    """
    if not (said := sentences(message[-_READ:])[-_LAST:]):
        return set()
    whole = " ".join(said)
    margins = {part.strip(): _IN_A_PART for it in said for part in clauses(it)[-_LAST:]}
    margins |= dict.fromkeys(said, _IN_A_PART) | {it: 0 for it in said if "?" in it}
    margins |= {it: _IN_A_PART * it.endswith((".", "!")) for it in (said[-1], whole)}
    read = zip(margins.items(), _ASKING.read(list(margins), encoder), strict=True)
    asked = {part: about for (part, margin), scores in read if (about := _asked(scores, margin))}
    if (about := asked.get(whole)) in (Subject.TALK, *OF_CLOCK):
        return {about}
    if found := {it for part, it in asked.items() if part != whole or len(said) == 1}:
        return found
    about = about or (None if "?" in whole else subject_of(said[-1]))
    return {about} if about else set()


def _asked(scores: dict[str, float], margin: float) -> Subject | None:
    best = Subject(max(scores, key=scores.__getitem__))
    score = pooled(scores, OF_MEMORY) if best in OF_MEMORY else scores[best]
    return best if score > _ASKED.get(best, 0) + margin else None
