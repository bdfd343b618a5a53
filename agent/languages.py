"""Choosing the language of a reply."""

from agent.dialogue import Turn
from agent.profile import Profile
from agent.text import language_of

_OF_FIXED_LINES = ("en", "ru")


def reply_language(turn: Turn, profile: Profile) -> str:
    """Returns the language that the user last clearly wrote in, where the persona may use it.

    A line such as "ok" shows no language, and leaves the conversation in that of the line before.
    """
    own = turn.character.language
    if turn.character.fixed_language or not profile.writes(own):
        return own
    language = own
    for line in turn.lines:
        if not (line.forwarded or line.by_bot):
            language = language_of(line.text, language)
    return language if profile.writes(language) else own


def fixed_line_language(turn: Turn, asked: str) -> str:
    """Returns "en" or "ru", for a ready-made answer to `asked`. A fixed language comes first."""
    own = turn.character.language
    if turn.character.fixed_language and own in _OF_FIXED_LINES:
        return own
    return language if (language := language_of(asked)) in _OF_FIXED_LINES else "en"
