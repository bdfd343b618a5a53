"""Models that do as a test or a benchmark says, so that its outcome is exact."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from agent.agent import Agent
from agent.dialogue import Vector
from agent.profile import Profile, marker_profile
from agent.protocols import (
    Answer,
    Comparison,
    Draft,
    Premise,
    Prompt,
    Said,
    Sampling,
    Search,
    words_of,
)
from agent.speech import Audio
from agent.text import sentences, words

Step = str | Draft | Exception | Callable[[Prompt], str | Draft]
_FAITHFUL = replace(marker_profile(), notes_trivia=False, needs_plain_facts=False)


class WordEncoder:
    """Texts are as near as the words that they share."""

    def __init__(
        self,
        name: str = "words",
        dimensions: int = 384,
        reply_threshold: float = 19.0,
        fact_threshold: float = 11.0,
    ) -> None:
        self.name = name
        self.dimensions = dimensions
        self.reply_threshold = reply_threshold
        self.fact_threshold = fact_threshold

    def candidates(self, texts: Sequence[str]) -> Vector:
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in words(text) or [""]:
                row[zlib.crc32(word.encode()) % self.dimensions] += 1
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def queries(self, texts: Sequence[str], search: Search) -> Vector:
        """Reads the latest line alone."""
        return self.candidates([re.split(" [|¶] ", text)[0] for text in texts])


class LastWordChecker:
    """ "I live in Oslo" contradicts "I live in Bergen": the same but for the last word.

    "I have …" and "I like …" may hold with any ending. A few words in answer to a question agree
    with any fact, unless they open with "I" or "My".
    """

    name = "last-word"
    threshold = 0.5
    borne_out = 0.5
    surely_borne_out = 0.9

    def compare(self, pairs: Sequence[tuple[Premise, Said]]) -> list[Comparison]:
        found = [self._compare(premise, words_of(text)) for premise, text in pairs]
        agrees = Comparison(entailed=1.0, irrelevant=0.0)
        return [
            agrees if it == Comparison() and _is_short_answer(text) else it
            for it, (_, text) in zip(found, pairs, strict=True)
        ]

    def _compare(self, premise: Premise, text: str) -> Comparison:
        if isinstance(premise, Answer):
            premise = premise.words
        if not isinstance(premise, str):
            entries = [
                self._compare(f"My {key} is {value}", text) for key, value in premise.items()
            ]
            return max(entries, key=lambda found: (found.contradicted, found.entailed))
        known = words(premise)
        said = [words(sentence) for sentence in sentences(text) if not sentence.endswith("?")]
        single = len(known) > 2 and known[:2] not in (["i", "have"], ["i", "like"])
        if single and any(s[:-1] == known[:-1] and s != known for s in said):
            return Comparison(contradicted=1.0, irrelevant=0.0)
        if known in said:
            return Comparison(entailed=1.0, irrelevant=0.0, restated=float(len(said) == 1))
        if words(text) in map(words, sentences(premise)):
            return Comparison(restated=1.0)
        return Comparison()


def _is_short_answer(text: Said) -> bool:
    said = words(words_of(text))
    return isinstance(text, Answer) and 0 < len(said) <= 3 and said[0] not in ("i", "my")


class ScriptedGenerator:
    """Gives the queued drafts, then "You said: …". It raises a queued exception and calls a
    queued function with the prompt. Sentences that open with "I" or "My" are a speaker's claims.
    """

    name = "scripted"

    def __init__(self, *script: Step, profile: Profile | None = None) -> None:
        self.script = list(script)
        self.profile = profile or _FAITHFUL
        self.prompts: list[Prompt] = []

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        self.prompts.append(prompt)
        step = self.script.pop(0) if self.script else f"You said: {prompt.lines[-1].text}"
        if isinstance(step, Exception):
            raise step
        if callable(step):
            step = step(prompt)
        return [Draft(step) if isinstance(step, str) else step]

    def claims(self, prompt: Prompt) -> list[str]:
        return [s for s in sentences(prompt.lines[-1].text) if re.match(r"(I|My) .*[^?]$", s)]


class ScriptedTranscriber:
    """Takes a recording to be UTF-8 text, with a piece on each line."""

    def __init__(self) -> None:
        self.heard: list[str] = []

    def split(self, recording: bytes) -> list[Audio]:
        return [np.array(list(line), np.float32) for line in recording.splitlines()]

    def load(self) -> None:
        pass

    def transcribe(self, piece: Audio) -> str:
        self.heard.append(text := piece.astype(np.uint8).tobytes().decode())
        return text


def scripted_agent(*script: Step, **encoder_settings: Any) -> Agent:
    return Agent(ScriptedGenerator(*script), WordEncoder(**encoder_settings), LastWordChecker())
