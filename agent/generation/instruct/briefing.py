"""What an instruction model is told in a turn, with each part cut to its budget.

The persona is the same in all its chats, and the history only grows, so an engine computes both
once. What changes with each turn comes after the last message.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from babel import Locale, localedata
from babel.dates import format_date

from agent.character import Character, Length
from agent.dates import ago
from agent.dialogue import OWN, Episode, Fact, Kind, Line, Reason
from agent.generation.instruct.text import Count, clipped, quotable
from agent.history import PAUSE
from agent.profile import Profile
from agent.protocols import Prompt

_LENGTHS = {Length.SHORT: "Keep your messages very short.", Length.LONG: "Write long messages."}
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


@dataclass(frozen=True)
class Frames:
    """The words around the persona's facts, the user's facts, and an old exchange."""

    ours: str
    theirs: str
    episode: str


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
            self.today(prompt),
        ]
        return "\n".join(filter(None, parts))

    def today(self, prompt: Prompt) -> str:
        now = prompt.now
        return f"Today is {format_date(now, 'EEEE d MMMM y', locale='en')}." if now else ""

    def lines(self, prompt: Prompt) -> list[Line]:
        """Returns the latest lines that fit."""
        lines = prompt.lines[::-1]
        texts = map(self._line, lines, [*(line.at for line in lines[1:]), None])
        shown = self._fitting(texts, self._profile.history_tokens, _FRAMING)
        return [replace(line, text=text) for line, text in zip(lines, shown, strict=False)][::-1]

    def recalled(self, prompt: Prompt, frames: Frames) -> list[str]:
        """Words what was retrieved. All facts say "I", so each group says whose words they are."""
        opening = self._opening(prompt)
        fresh = [fact for fact in prompt.facts if self._fact(fact) not in opening]
        shown = fresh[: len(self._fitting(map(self._fact, fresh), _RETRIEVED))]
        shown.sort(key=_order_told)  # A model takes the last for what holds now.
        quoted = {
            frames.ours: " ".join(self._fact(it) for it in shown if it.kind in OWN),
            frames.theirs: " ".join(self._fact(it) for it in shown if it.kind is Kind.USER),
        }
        episodes = (self._episode(it, prompt.now, frames) for it in prompt.episodes)
        return [
            *self._fitting(episodes, _EPISODES),
            *(frame.format(text) for frame, text in quoted.items() if text),
        ]

    def quoted(self, text: str, tokens: int | None = None) -> str:
        """Returns a text that can stand between double quotes. By default it has a fact's room."""
        return self._clip(quotable(text), tokens or self._profile.fact_tokens)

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
        if not line.by_bot and line.at and previous and line.at - previous > PAUSE:
            return f"(You last talked {ago(previous, line.at)}.) {text}"
        return text

    def _episode(self, episode: Episode, now: datetime | None, frames: Frames) -> str:
        when = ago(episode.at, now).capitalize() if episode.at and now else "Earlier"
        said, reply = (
            self.quoted(text, _EPISODE_LINE) for text in (episode.message, episode.reply)
        )
        return frames.episode.format(when=when, said=said, reply=reply)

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


def _order_told(fact: Fact) -> int:
    return (fact.id or fact.turn_id or 0) if fact.kind is Kind.USER else 0


def language_name(code: str) -> str:
    """Returns a language's English name."""
    return str(Locale("en").languages.get(code, code))


def own_name(prompt: Prompt) -> str:
    """Returns what the reply's language is called in that language."""
    known = localedata.exists(prompt.language)
    return (known and Locale(prompt.language).language_name) or language_name(prompt.language)
