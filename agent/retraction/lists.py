"""Taking apart a request that names several things: "forget my age, my job and my address"."""

import re
from collections.abc import Callable

from agent.retrieval.questions import Question

_JOINT = re.compile(r"(,? (?:and also|and|&|а также|а ещ[её]|и) |, )", re.IGNORECASE)
_MY = r"my|about|мо(?:й|я|[её]|ю|и|его|ей|[её]м|их)|про|об?"
_THING = re.compile(rf"(?i)\b({_MY})(?: [\w'’-]+){{1,3}}$")
_CLAUSE = re.compile(
    r"(?i)(?:that|where|what|how|что|где|как|сколько)\b.*\b(?:i|im|my|я|меня|мне)\b"
)
_CLOSING = re.compile(
    r"(?i)(?:\W+(?:please|pls|too|as well|from your memory|пожалуйста|тоже))*\W*$"
)
_ADDING = re.compile(r"(?i)\b(?:too|also|as well|last|тоже|также|последн\w+)\b")
_LONGEST_BARE = 2
"""Words of an item that has no "my" of its own."""


def listed(request: str, asks: Callable[[str], bool]) -> list[str]:
    """Returns the first part that `asks` to forget something, and the items that go on from it.

    Where it isn't sure, the list ends: "forget my age and tell me a joke" names one thing.
    """
    parts = _JOINT.split(" ".join(request.split()))
    items: list[str] = []
    sure = 0
    for joint, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        part = _CLOSING.sub("", part)
        if asks(part):
            items.append(part)
            sure = len(items)
        elif items:
            if not (item := _item(part, items[-1])):
                break
            items.append(item)
            # After a comma alone may come a reason: "forget my age, my son's nosy".
            sure = sure if joint == ", " else len(items)
    return items[:sure]


def adds(request: str) -> bool:
    """Whether a "delete that" which follows another request means one thing more."""
    return bool(_ADDING.search(request))


def _item(part: str, previous: str) -> str | None:
    if _THING.match(part) or _CLAUSE.match(part):
        return part
    thing, size = _THING.search(previous), len(part.split())
    is_bare = 0 < size <= _LONGEST_BARE and len(Question.read(part, None).words) == size
    return f"{thing[1]} {part}" if thing and is_bare else None
