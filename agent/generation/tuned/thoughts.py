"""What the model is made to think before it replies.

A small reasoning model passes over instructions, but follows what it takes for its own thoughts.
"""

from agent.character import Length
from agent.generation.instruct.briefing import Briefing, Frames, language_name
from agent.generation.tuned.plans import Intent, Plan
from agent.protocols import Prompt

_FRAMES = Frames(
    ours='About me: "{}"',
    theirs='The user told me about themselves: "{}"',
    episode='{when} the user said "{said}" and I said "{reply}"',
)
_SAY_AND_GO_ON = "I'll say that in my voice, with the same facts, and add one short remark,"
_SAY_AND_ASK = "I'll say that in my voice, add no facts to it, and then ask them something new,"
_TASKS = {
    Plan.CHAT: "I'll respond to exactly that, and stay on their subject, in my own voice,",
    Plan.TELL: "I'll answer just that from what I know about myself, and add one short remark,",
    Plan.INVENT: _SAY_AND_GO_ON,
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
_CUED = "I'll write just that message, in my own voice,"
_QUOTED, _STYLE = 40, 40
"""The most tokens of a message, and of a style, that a thought repeats."""
_WORDS = {Length.SHORT: 8, Length.MEDIUM: 20, Length.LONG: 60}
_STORY_WORDS = 70


def recollection(briefing: Briefing, prompt: Prompt) -> str:
    """Words what was retrieved, from which the plan and its point are made."""
    recalled = briefing.recalled(prompt, _FRAMES)
    if prompt.character.fixed_language or prompt.language != "en":
        recalled.append(f"I reply in {language_name(prompt)}.")
    return "\n".join(recalled)


def resolution(briefing: Briefing, prompt: Prompt, intent: Intent) -> str:
    """Says what the reply is to do, and in what voice, language and length.

    A point holds all that the reply needs of what was retrieved. Shown both, the model mixes up
    whose facts are whose.
    """
    character, said, plan = prompt.character, prompt.lines[-1], intent.plan
    point = briefing.quoted(intent.point)
    style = briefing.quoted(character.style, _STYLE)
    words = _WORDS[character.reply_length or Length.MEDIUM]
    parts = [
        # Laid out as for the plan, so that an engine computes it once.
        "" if point else "\n".join(briefing.recalled(prompt, _FRAMES)),
        said.text and f'Okay, the user wrote "{briefing.quoted(said.text, _QUOTED)}".',
        style and f"My voice is: {style}",
        point and f'My answer is: "{point}"',
        _CUED if said.cue else _task(intent),
        f"in {language_name(prompt)},",
        f"in about {max(words, _STORY_WORDS) if plan is Plan.LONG else words} words.",
    ]
    return " ".join(filter(None, parts))


def _task(intent: Intent) -> str:
    """A plan to tell has a point only if a line of the bank is to be reworded."""
    return _SAY_AND_GO_ON if intent.plan is Plan.TELL and intent.point else _TASKS[intent.plan]
