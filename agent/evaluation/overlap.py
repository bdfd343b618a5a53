"""Word overlap between a reply and the one that a person gave."""

from collections import Counter

from agent.text import words


def f1(reply: str, reference: str) -> float:
    ours, theirs = Counter(words(reply)), Counter(words(reference))
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()) if shared else 0.0
