"""What the model is made to think before it replies.

A small reasoning model passes over instructions, but follows what it takes for its own thoughts.
A thought comes in parts, so that those which are the same in many turns can be rehearsed.
"""

from agent.character import Length
from agent.generation.instruct.briefing import Briefing, Frames, language_name, own_name
from agent.generation.tuned.plans import Intent, Plan
from agent.protocols import Prompt

_FRAMES = Frames(
    ours='About me: "{}"',
    theirs='The user told me about themselves: "{}"',
    episode='{when} the user said "{said}" and I said "{reply}"',
)
_SAY = "I'll say that in my voice, with the same facts,"
_SAY_AND_ASK = "I'll say that in my voice, add no facts to it, and then ask them something new,"
_ANSWER = "I'll answer just that from what I know about myself,"
_REMARK = "and add one short remark,"
_TASKS = {
    Plan.CHAT: "I'll respond to exactly that, and stay on their subject, in my own voice,",
    Plan.TELL: f"{_ANSWER} {_REMARK}",
    Plan.INVENT: f"{_SAY} {_REMARK}",
    Plan.DENY: _SAY_AND_ASK,
    Plan.RECALL: _SAY_AND_ASK,
    Plan.HELP: (
        "They need real help, so I'll think of what an expert would say, and give the correct, "
        "concrete answer first, in my own voice,"
    ),
    Plan.WARN: (
        "Wait, this may be dangerous or wrong. Whatever my character is, I won't go along with it. "
        "I'll think of what an expert would say, and tell them that first, firmly and kindly, with "
        "how urgent it is,"
    ),
    Plan.LONG: "I'll give them just what they ask for, whole, in my own voice,",
}
_PLAINER_TASKS = _TASKS | {
    Plan.CHAT: (
        "That is about them, not about me. I'll react to it as a friend would, in new words and "
        "in my own voice,"
    ),
    Plan.TELL: _ANSWER,
    Plan.INVENT: _SAY,
}
"""For a language in which each further sentence is likely to go wrong."""
_INVENT = (
    "I'll make up one concrete, believable answer that fits my life, and state it as one full "
    "sentence about myself that is clear without the question,"
)
_CUED = "I'll write just that message, in my own voice,"
_QUOTED, _STYLE = 40, 40
"""The most tokens of a message, and of a style, that a thought repeats."""
_WORDS = {Length.SHORT: 8, Length.MEDIUM: 20, Length.LONG: 60}
_STORY_WORDS = 70


def is_fluent(prompt: Prompt) -> bool:
    """Whether the reply is to be in the one language that the base writes with ease."""
    return prompt.language == "en"


def recollection(briefing: Briefing, prompt: Prompt) -> str:
    """Words what was retrieved, from which the plan and its point are made."""
    recalled = briefing.recalled(prompt, _FRAMES)
    if prompt.character.fixed_language or not is_fluent(prompt):
        recalled.append(f"I reply in {language_name(prompt.language)}.")
    return "\n".join(recalled)


def invention(briefing: Briefing, prompt: Prompt, _intent: Intent) -> list[str]:
    recalled = "\n".join(briefing.recalled(prompt, _FRAMES))
    return [recalled, _quotation(briefing, prompt), _INVENT, f"in {_language(prompt)}."]


def resolution(briefing: Briefing, prompt: Prompt, intent: Intent) -> list[str]:
    """Says what the reply is to do, and in what voice, language and length.

    A point holds all that the reply needs of what was retrieved. Shown both, the model mixes up
    whose facts are whose.
    """
    character, said = prompt.character, prompt.lines[-1]
    point = briefing.quoted(intent.point)
    style = briefing.quoted(character.style, _STYLE)
    return [
        # Laid out as for the plan, so that an engine computes it once.
        "" if point else "\n".join(briefing.recalled(prompt, _FRAMES)),
        _quotation(briefing, prompt),
        style and f"My voice is: {style}",
        point and f'My answer is: "{point}"',
        _CUED if said.cue else _task(prompt, intent),
        f"in {_language(prompt)}, in {_length(prompt, intent.plan)}.",
    ]


def _quotation(briefing: Briefing, prompt: Prompt) -> str:
    said = prompt.lines[-1].text
    return said and f'Okay, the user wrote "{briefing.quoted(said, _QUOTED)}".'


def _task(prompt: Prompt, intent: Intent) -> str:
    """A plan to tell has a point only if a line of the bank is to be reworded."""
    plan = Plan.INVENT if intent.plan is Plan.TELL and intent.point else intent.plan
    return (_TASKS if is_fluent(prompt) else _PLAINER_TASKS)[plan]


def _language(prompt: Prompt) -> str:
    """A language's own name for itself keeps the model from slipping back into English."""
    name = language_name(prompt.language)
    return name if is_fluent(prompt) else f"simple, correct {name} ({own_name(prompt)})"


def _length(prompt: Prompt, plan: Plan) -> str:
    length = prompt.character.reply_length or Length.MEDIUM
    if plan is Plan.LONG:
        return f"about {_STORY_WORDS} words"
    if length is Length.MEDIUM and not is_fluent(prompt):
        return "one or two short sentences"
    return f"about {_WORDS[length]} words"
