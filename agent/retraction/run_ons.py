"""Finding where a statement ends and a request begins: "i have asthma delete that"."""

from collections.abc import Iterator

from agent.wording import Features, WordingModel, plain_words

_LONGEST_REQUEST = 10
"""Words."""
_SHORT = 3


def splits(message: str) -> Iterator[tuple[str, str]]:
    """Yields each opening that may be a whole statement, with the words that follow it.

    "My boss told me to" is none, so its "delete that" asks nothing.
    """
    said = message.split()
    for i in range(max(1, len(said) - _LONGEST_REQUEST), len(said)):
        if _MODEL.label(opening := " ".join(said[:i])):
            yield opening, " ".join(said[i:])


def _ends(opening: str) -> Features:
    """The last word tells most. One that no example ends with is likely to end a statement."""
    said = ["^", *plain_words(opening)]
    return {
        f"last {said[-1]}": 1.0,
        f"last two {said[-2:]}": 0.4,
        f"first {said[1:2]}": 0.3,
        f"words {min(len(said) - 1, _SHORT)}": 0.5,
    }


_MODEL = WordingModel("run_ons.txt", _ends)
