"""What differs between generators, as data."""

from dataclasses import dataclass, replace

from agent.history import Window


@dataclass(frozen=True)
class Profile:
    languages: frozenset[str] | None
    """ISO 639-1 codes of the languages that it writes, or None if it writes any."""
    window: Window
    history_tokens: int
    """The most that the history and the message take of a prompt, together."""
    message_tokens: int
    """The most that one line takes."""
    fact_tokens: int
    """The most that one fact takes."""
    reply_tokens: int
    temperature: float
    """For a turn's first draft."""
    retry_temperature: float = 0.8
    barred_words: tuple[str, ...] = ()
    """Kept out of drafts, unless a fact in the prompt has them."""
    opening_facts: int = 0
    """How many of canon's first facts are in every prompt, whatever the message."""
    notes_claims: bool = False
    """Whether it was trained to list, with each draft, what that says of the persona."""
    omits_claims: bool = False
    """Whether that list is often empty when it shouldn't be, so that it must be asked again."""
    misreads_users: bool = False
    """Whether its notes on a user are often nearly right, or taken from what isn't meant."""
    notes_trivia: bool = False
    """Whether it notes what will pass, such as "I am on a bus", as readily as what lasts."""
    needs_plain_facts: bool = False
    """Whether it can answer about the user only from one fact, in its language and not yet past."""
    tells_owners_apart: bool = False
    """Whether it can be shown the persona's and the user's facts together."""
    admits_ignorance: bool = False
    """Whether it can be told that memory has no answer, and will say so."""
    knows_the_date: bool = False
    """Whether its prompt says what day it is, and how long the speaker was away."""
    follows_cues: bool = False
    """Whether it can be told to write first."""
    minds_age: bool = False
    """Whether it refuses romance with a minor, and so needs both sides' ages in every turn."""
    notes_in_context: bool = False
    """Whether it takes notes with the user's earlier facts on the same subject in view."""
    notes_slowly: bool = False
    """Whether its notes take seconds, and so had better follow the reply."""

    def writes(self, language: str) -> bool:
        return self.languages is None or language in self.languages


def marker_profile(languages: frozenset[str] = frozenset({"en"})) -> Profile:
    """Returns the profile of a small model that was trained with the markers."""
    return Profile(
        languages,
        Window(2, 4),
        history_tokens=192,
        message_tokens=192,
        fact_tokens=96,
        reply_tokens=128,
        temperature=0.0,
        # It suits all news, so it is the likeliest first word for any, and a small model goes on
        # to "That's a good thing" of a cold. Every other opening has to take a side.
        barred_words=("That",),
        notes_claims=True,
        omits_claims=True,
        misreads_users=True,
        notes_trivia=True,
        needs_plain_facts=True,
    )


INSTRUCT = Profile(
    languages=None,
    window=Window(4, 8),
    history_tokens=600,
    message_tokens=300,
    fact_tokens=80,
    reply_tokens=160,
    temperature=0.6,
    opening_facts=16,
    tells_owners_apart=True,
    admits_ignorance=True,
    knows_the_date=True,
    follows_cues=True,
)
"""The profile of a prompted instruction model. With it, a prompt fits in 2,048 tokens."""

TUNED = replace(
    INSTRUCT,
    temperature=0.3,
    retry_temperature=0.6,
    minds_age=True,
    notes_in_context=True,
    notes_slowly=True,
)
"""The profile of an instruction model with the markers, and an adapter that plans."""
