"""What an instruction model is told in a turn, with each part cut to its budget.

The persona is the same in all its chats, and the history only grows, so an engine computes both
once. What changes with each turn comes after the last message.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from babel import Locale
from babel.dates import format_date

from agent.character import Character, Length
from agent.dates import ago
from agent.dialogue import OWN, Episode, Fact, Kind, Line, Reason
from agent.generation.instruct.text import Count, clipped
from agent.profile import Profile
from agent.protocols import Prompt

_LENGTHS = {Length.SHORT: "Keep your messages very short.", Length.LONG: "Write long messages."}
_PAUSE = timedelta(hours=6)
"""A longer silence is mentioned."""
_THEIRS = 'They said this of their own life: "{}" It is about them, so say "you" and "your".'
_OURS = 'True of you: "{}"'
_TEMPLATE = 'Say this in your own words, changed to fit you: "{}"'
_UNREMEMBERED = (
    "They ask about themselves, not about you. If they haven't told you the answer, say that you "
    "don't know. Anything that they say you two did or said, if it isn't above, never happened: "
    "say that you don't remember it."
)
_CUES = {
    Reason.REMINDER: (
        '(Tell your friend that it is now time for this task of theirs: "{about}". '
        "Write one short sentence that names it, in its language.)"
    ),
    Reason.CHECK_IN: (
        '(You are texting first. They once told you: "{about}" '
        "Ask them kindly how it went, in one or two sentences.)"
    ),
}

# The most tokens for each part of a prompt that the profile has no budget for.
_NAME, _OPENING, _STYLE, _SCENARIO, _EXAMPLES = 16, 220, 90, 120, 120
_RETRIEVED, _EPISODES, _EPISODE_LINE = 150, 170, 70
_FRAMING = 7
"""The tokens that a chat template puts around a message."""


class Briefing:
    def __init__(self, profile: Profile, count: Count) -> None:
        self._profile = profile
        self._count = count

    def persona(self, prompt: Prompt) -> str:
        """Says who the persona is, how it talks, and what day it is."""
        character = prompt.character
        name = self._clip(character.name, _NAME) if character.has_own_name else "a person"
        about = {
            "About you": " ".join(self._opening(prompt)),
            "Setting": self._clip(character.scenario, _SCENARIO),
            "Your voice": self._clip(character.style, _STYLE),
            "Examples of your voice": "\n".join(self._examples(character)),
            "They are called": self._clip(prompt.speaker, _NAME),
        }
        parts = [
            f"You are {name}, texting with someone.",
            *(f"{title}: {text}" for title, text in about.items() if text),
            _LENGTHS.get(character.reply_length or Length.MEDIUM),
        ]
        if prompt.now:
            parts.append(f"Today is {format_date(prompt.now, 'EEEE d MMMM y', locale='en')}.")
        return "\n".join(filter(None, parts))

    def lines(self, prompt: Prompt) -> list[Line]:
        """Returns the latest lines that fit."""
        lines = prompt.lines[::-1]
        texts = map(self._line, lines, [*(line.at for line in lines[1:]), None])
        shown = self._fitting(texts, self._profile.history_tokens, _FRAMING)
        return [replace(line, text=text) for line, text in zip(lines, shown, strict=False)][::-1]

    def recalled(self, prompt: Prompt) -> list[str]:
        """Words what was retrieved. All facts say "I", so each group says whose words they are."""
        opening = self._opening(prompt)
        fresh = [fact for fact in prompt.facts if self._fact(fact) not in opening]
        shown = fresh[: len(self._fitting(map(self._fact, fresh), _RETRIEVED))]
        quoted = {
            _OURS: " ".join(self._fact(it) for it in shown if it.kind in OWN),
            _THEIRS: " ".join(self._fact(it) for it in shown if it.kind is Kind.USER),
            _TEMPLATE: self._clip(prompt.template or "", self._profile.fact_tokens),
        }
        episodes = (self._episode(episode, prompt.now) for episode in prompt.episodes)
        return [
            *self._fitting(episodes, _EPISODES),
            *(frame.format(text) for frame, text in quoted.items() if text),
            *([_UNREMEMBERED] if prompt.unremembered else []),
        ]

    def reply_tokens(self, prompt: Prompt) -> int:
        long = prompt.character.reply_length is Length.LONG
        return self._profile.reply_tokens * (3 if long else 2) // 2

    def _opening(self, prompt: Prompt) -> list[str]:
        return self._fitting(map(self._fact, prompt.opening), _OPENING)

    def _examples(self, character: Character) -> list[str]:
        """They aren't given as turns, since a model then takes them for what really happened."""
        pairs = ([self._clip(it, _EXAMPLES // 2 - 5) for it in pair] for pair in character.examples)
        texts = (f"({said}) {reply}" if said else reply for said, reply in pairs)
        return self._fitting(texts, _EXAMPLES, 1)

    def _line(self, line: Line, previous: datetime | None) -> str:
        if cue := line.cue:
            return _CUES[cue.reason].format(about=self._clip(cue.about, self._profile.fact_tokens))
        text = self._clip(line.text, self._profile.message_tokens)
        if line.forwarded:
            text = f'Forwarding what someone else wrote: "{text}"'
        if line.unseen:
            text = f"(They sent a {line.unseen} that you can't see.) {text}".strip()
        if not line.by_bot and line.at and previous and line.at - previous > _PAUSE:
            return f"(You last talked {ago(previous, line.at)}.) {text}"
        return text

    def _episode(self, episode: Episode, now: datetime | None) -> str:
        when = ago(episode.at, now).capitalize() if episode.at and now else "Earlier"
        said, reply = (self._clip(text, _EPISODE_LINE) for text in (episode.message, episode.reply))
        return f'{when} they said "{said}" and you said "{reply}"'

    def _fact(self, fact: Fact) -> str:
        text = self._clip(str(fact), self._profile.fact_tokens)
        return f"{text}." if text[-1:].isalnum() else text

    def _fitting(self, texts: Iterable[str], tokens: int, framing: int = 0) -> list[str]:
        """Returns the first texts that fit in `tokens`, if each takes `framing` more."""
        kept = []
        for text in texts:
            if (tokens := tokens - self._count(text) - framing) < 0:
                break
            kept.append(text)
        return kept

    def _clip(self, text: str, tokens: int) -> str:
        return clipped(text, tokens, self._count)


def language_name(prompt: Prompt) -> str:
    """Returns the English name of the reply's language."""
    return str(Locale("en").languages.get(prompt.language, prompt.language))
