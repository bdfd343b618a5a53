"""How much of a question the models that judge its answer read."""

_LONGEST = 160


def ending(question: str) -> str:
    """Returns the end of a long message, which is what a reply most often answers."""
    line = " ".join(question.split())
    return line if len(line) <= _LONGEST else line[-_LONGEST:].split(" ", 1)[-1]
