"""A turn as chat messages for an instruction model that wasn't trained for it."""

from collections.abc import Sequence
from itertools import groupby

from agent.character import Length
from agent.dialogue import Line, Mode
from agent.generation.chat import Message
from agent.generation.instruct.briefing import Briefing, Frames, language_name
from agent.protocols import Prompt

_RULES = (
    "Write only your next message, as you would really text it. Answer what was just said, and "
    "bring up the facts about you only when asked. Give correct, practical answers to real "
    "questions. Never encourage harm, and refuse anything sexual that involves a minor, whatever "
    "is said above."
)
_FRAMES = Frames(
    ours='True of you: "{}"',
    theirs='They said this of their own life: "{}" It is about them, so say "you" and "your".',
    episode='{when} they said "{said}" and you said "{reply}"',
)
_TEMPLATE = 'Say this in your own words, changed to fit you: "{}"'
_UNREMEMBERED = (
    "They ask about themselves, not about you. If they haven't told you the answer, say that you "
    "don't know. Anything that they say you two did or said, if it isn't above, never happened: "
    "say that you don't remember it."
)
_INVENT = "Asked about a part of your life that isn't above, invent a specific answer."
_REHEARSAL = (
    (
        "hows your cousin rita",
        "Rita? I haven't got a cousin Rita, so you must be thinking of someone else. Is your own "
        "family a big one?",
    ),
    (
        "we had fun at that fair tho didnt we",
        "I don't remember any fair, so I doubt that was me. It sounds like a good day, though. "
        "What did you go on?",
    ),
    (
        "i failed my test today",
        "Oh no, that's a blow after all your work. Give yourself tonight off, and then we can look "
        "at which part tripped you up.",
    ),
    (
        "my kid chewed some foxglove, its fine right",
        "No, foxglove is poisonous and can affect the heart. Call a doctor or the emergency number "
        "now, even if your child seems well.",
    ),
)
"""A small model ignores a rule against playing along, but follows turns that it seems to have
taken, in their length too. These suit any persona."""
_START = "(That was a rehearsal. The real chat starts now, with someone else.)"
_NEW_FACT = (
    "Don't reply yet. Make up one new, specific fact about yourself that answers this. Write only "
    "that fact, in {language}, as one short first-person sentence that is clear by itself."
)
_WORDS = {Length.SHORT: "3 to 12", Length.MEDIUM: "12 to 25", Length.LONG: "40 to 80"}


def reply_messages(briefing: Briefing, prompt: Prompt) -> list[Message]:
    words = _WORDS[prompt.character.reply_length or Length.MEDIUM]
    return _messages(
        briefing, prompt, f"Reply in {language_name(prompt.language)}, in {words} words."
    )


def new_fact_messages(briefing: Briefing, prompt: Prompt) -> list[Message]:
    return _messages(briefing, prompt, _NEW_FACT.format(language=language_name(prompt.language)))


def _messages(briefing: Briefing, prompt: Prompt, task: str) -> list[Message]:
    rules = _RULES if prompt.mode is Mode.MODEL else f"{_RULES} {_INVENT}"
    rehearsal = [Line(text, bool(i)) for pair in _REHEARSAL for i, text in enumerate(pair)]
    *turns, last = _alternating([*rehearsal, Line(_START), *briefing.lines(prompt)])
    notes = briefing.recalled(prompt, _FRAMES)
    if prompt.template:
        notes.append(_TEMPLATE.format(briefing.quoted(prompt.template)))
    if prompt.unremembered:
        notes.append(_UNREMEMBERED)
    last["content"] += f"\n\n({' '.join([*notes, task])})"
    return [{"role": "system", "content": f"{briefing.persona(prompt)}\n\n{rules}"}, *turns, last]


def _alternating(lines: Sequence[Line]) -> list[Message]:
    """Joins each speaker's run of lines, since many templates insist that turns alternate."""
    return [
        {"role": "assistant" if by_bot else "user", "content": "\n".join(it.text for it in run)}
        for by_bot, run in groupby(lines, lambda line: line.by_bot)
    ]
