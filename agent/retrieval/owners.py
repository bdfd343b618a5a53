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


def owners(message: str) -> tuple[Kind, ...]:
    """The kinds of fact that can answer `message`: the user's, the persona's, or all.

    In each question the last pronoun decides, though "your" outweighs a bare "I".
    A question with no pronoun is put to the persona.
    """
    said = sentences(message.casefold())
    questions = [sentence for sentence in said if "?" in sentence] or said[-1:]
    about_user = {_about_user(question) for question in questions}
    return (*(OWN if False in about_user else ()), *([Kind.USER] if True in about_user else ()))


def _about_user(sentence: str) -> bool:
    found = [match.lastgroup for match in _PRONOUN.finditer(_FRAME.sub(" ", sentence))]
    if "your" in found:
        found = [kind for kind in found if kind != "i"]
    return bool(found) and found[-1] in ("my", "i")
