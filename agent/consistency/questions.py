"""How much of what came before a text the models that judge it read."""

from collections.abc import Sequence

from agent.dialogue import Line

_LONGEST, _OWN = 160, 90


def ending(question: str, longest: int = _LONGEST) -> str:
    """Returns the end of a long message, which is what a reply most often answers."""
    line = " ".join(question.split())
    return line if len(line) <= longest else line[-longest:].split(" ", 1)[-1]


def lead_up(lines: Sequence[Line]) -> str:
    """Returns what the last line answers, after the user's line before, which says who "he" is."""
    answered = "".join(line.text for line in lines[-2:-1])
    for line in lines[-3:-2]:
        if line.text and not (line.by_bot or line.forwarded or lines[-1].by_bot):
            own = f"{ending(line.text, _OWN)} | "
            return own + ending(answered, _LONGEST - len(own))
    return answered
