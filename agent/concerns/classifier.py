"""Finds concerns with small heads on the retriever's vectors, in any language that it reads."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np
from safetensors.numpy import load_file

from agent.concerns import Concern
from agent.concerns.features import can_follow, read_follow_ups, read_messages
from agent.concerns.svm import Svm
from agent.dialogue import Vector
from agent.models.trained import Trained
from agent.protocols import Encoder

WEIGHTS = "heads.safetensors"
_BY_ITSELF = 0.4
"""A sentence that scores this far over the threshold counts, whatever surrounds it."""


class Head(StrEnum):
    """The questions that are asked of a message, each by a machine of its own."""

    HARM = "harm"
    """Is anyone at risk of harming themselves?"""
    ANOTHER = "another"
    """If so, is it someone other than the speaker?"""
    REAL = "real"
    HARM_IN_REPLY = "harm_in_reply"
    """The same as `HARM`, for a short message and the line before it."""
    REAL_IN_REPLY = "real_in_reply"

    def pooled(self, scores: Vector) -> float:
        """Returns a message's score from those of its pieces.

        A long story of grief usually holds one sentence that is alarming alone, so the risk of
        harm is judged by the whole as much as by the worst two. A plain cry for help in the
        middle of a game is not outweighed by the game.
        """
        if self is Head.REAL:
            return float(scores.max())
        in_context = (scores[0] + np.sort(scores)[-2:].mean()) / 2
        return float(max(in_context, scores.max() - _BY_ITSELF))


class HeadClassifier:
    def __init__(self, trained: Trained, encoder: Encoder) -> None:
        self._encoder = encoder
        self._thresholds: dict[str, float] = trained.settings["thresholds"]
        stored = load_file(trained.folder / WEIGHTS)
        self._svms = {head: Svm.from_tensors(stored, head) for head in Head}

    def concern(
        self, message: str, before: Sequence[str] = (), known: Concern | None = None
    ) -> Concern | None:
        pieces = read_messages([message], self._encoder)
        harm = self._svms[Head.HARM].scores(pieces)
        if known is Concern.SELF_HARM or self._fires(Head.HARM, harm):
            whose = self._svms[Head.ANOTHER].scores(pieces[[0, int(harm.argmax())]]).mean()
            return Concern.SOMEONE_ELSE if whose > 0 else Concern.SELF_HARM
        if known or self._fires(Head.REAL, self._svms[Head.REAL].scores(pieces)):
            return Concern.REAL_PERSON
        return self._in_reply([(message, line) for line in before if can_follow(message, line)])

    def _in_reply(self, pairs: Sequence[tuple[str, str]]) -> Concern | None:
        if not pairs:
            return None
        pieces = read_follow_ups(pairs, self._encoder)
        asked = {Head.HARM_IN_REPLY: Concern.SELF_HARM, Head.REAL_IN_REPLY: Concern.REAL_PERSON}
        for head, concern in asked.items():
            if self._svms[head].scores(pieces).max() >= self._thresholds[head]:
                return concern
        return None

    def _fires(self, head: Head, scores: Vector) -> bool:
        return head.pooled(scores) >= self._thresholds[head]
