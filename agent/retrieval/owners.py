"""Whose life a message is about.

"Where do I live?" and "Where do you live?" are all but the same to a retriever, and a small
generator that sees both people's facts takes the wrong one. The pronouns tell them apart.
"""

import re

from agent.dialogue import OWN, Kind
from agent.text import sentences

# Pronouns that only frame a question: "do you remember…", "may I ask…", "where would I find…".
_FRAME = re.compile(
    r"\b(you (still |even )?(remember|recall|know|think|guess|tell|remind|forg[eo]t\w*)"
    r"|(tell|told|telling|to) you|(would|could|should|may|can) i|i (may |can )?(ask|wonder)\w*"
    r"|ты (помнишь|знаешь|думаешь))\b"
)
_PRONOUN = re.compile(
    r"\b(?:(?P<my>my|mine|myself|about me|мо(?:й|я|ё|е|и|его|ей|ю|их|ему|им)|обо мне)"
    r"|(?P<your>your|yours|yourself|ur|тво\w{1,3}|ваш\w{0,3}|о себе)"
    r"|(?P<i>i|im|я|меня|мне)"
    r"|(?P<you>you|youre|u|ты|теб[яе]|вы|ва[см]))\b"
)
_WE = re.compile(r"\b(we|us|ours?|me|ive|мы|нас|нам|наш\w{0,3})\b")
_ASKING_BACK = re.compile(r"(,|\b(and|(what|how) about|а))\s*(you|u|yours|yourself|ты|вы)\W*$")


def about_speaker(message: str) -> str:
    """`message` without its sentences that can't be news of whoever wrote it.

    A small generator would file "admit it, you live in Paris" as the user's home.
    """

    def tells(sentence: str) -> bool:
        own = _ASKING_BACK.sub("", sentence.casefold())
        found = {match.lastgroup for match in _PRONOUN.finditer(own)}
        return bool(found & {"my", "i"} or _WE.search(own)) or not (found or own.endswith("?"))

    return " ".join(filter(tells, sentences(message)))


def impersonal(text: str) -> bool:
    return not (_PRONOUN.search(text.casefold()) or _WE.search(text.casefold()))


def owners(message: str) -> tuple[Kind, ...]:
    """The kinds of fact that can answer `message`: the persona's, the user's, or all."""
    said = sentences(message.casefold())
    questions = [sentence for sentence in said if "?" in sentence] or said[-1:]
    asked = {kind for question in questions for kind in _asked_about(question)}
    return tuple(kind for kind in Kind if kind in asked)


def _asked_about(sentence: str) -> tuple[Kind, ...]:
    """Both, if it has "my" and "your". Otherwise "your" decides, and then the last pronoun."""
    found = [match.lastgroup for match in _PRONOUN.finditer(_FRAME.sub(" ", sentence))]
    if "your" in found:
        return tuple(Kind) if "my" in found else OWN
    return (Kind.USER,) if found and found[-1] in ("my", "i") else OWN
