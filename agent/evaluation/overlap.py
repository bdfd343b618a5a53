"""Word overlap between a reply and the one that a person gave."""

from collections import Counter

from agent.text import words


def ngrams(text: str, n: int) -> Counter[tuple[str, ...]]:
    said = words(text)
    return Counter(tuple(said[start : start + n]) for start in range(len(said) - n + 1))


def matches(reply: str, reference: str, n: int) -> tuple[int, int]:
    """How many of the reply's n-grams the reference has, each as often as it has it, and of all."""
    ours = ngrams(reply, n)
    return (ours & ngrams(reference, n)).total(), ours.total()


def f1(reply: str, reference: str) -> float:
    shared, length = matches(reply, reference, 1)
    return 2 * shared / (length + len(words(reference))) if shared else 0.0
