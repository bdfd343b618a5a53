"""What a message came as, besides typed text, and what the bot says of what it can't see."""

from enum import StrEnum

from agent.text import sentences
from agent.wording import WordingModel
from bot.translation import gettext as _

_CANNOT_SEE = WordingModel("cannot_see.txt")


class Medium(StrEnum):
    VOICE = "voice"
    """The message is the transcript of a voice message or a round video."""
    PICTURE = "picture"
    VIDEO = "video"
    FILE = "file"

    @property
    def placeholder(self) -> str:
        """Stands as the message when there is no caption."""
        return f"[{self}]"


def unseen(medium: str | None) -> str:
    """Names what came with a message that the character can't see, if anything did."""
    return "" if medium in (None, Medium.VOICE) else str(medium)


def is_uncaptioned(medium: str | None, text: str) -> bool:
    return bool(name := unseen(medium)) and text == Medium(name).placeholder


def ask_about(medium: str) -> str:
    """Returns the reply to something with no caption. A model would have to make up what it is."""
    return {
        Medium.PICTURE: _("I can't see pictures. Will you tell me what's in it?"),
        Medium.VIDEO: _("I can't watch videos. Will you tell me what happens in it?"),
        Medium.FILE: _("I can't open files. Will you tell me what's in it?"),
    }[Medium(medium)]


def with_disclaimer(reply: str, medium: str) -> str:
    """Puts a line above a reply to a caption, unless the reply itself says what it can't see."""
    if any(map(_CANNOT_SEE.label, sentences(reply))):
        return reply
    return f"{_disclaimer(medium)}\n\n{reply}"


def _disclaimer(medium: str) -> str:
    return {
        Medium.PICTURE: _("(I can't see pictures, so I'm going by your words.)"),
        Medium.VIDEO: _("(I can't watch videos, so I'm going by your words.)"),
        Medium.FILE: _("(I can't open files, so I'm going by your words.)"),
    }[Medium(medium)]
