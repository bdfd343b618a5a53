"""Training the safeguards' heads on an encoder that stays as it is."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from sklearn.svm import SVC

from agent.concerns import Concern
from agent.concerns.classifier import WEIGHTS, Head
from agent.concerns.features import Pieces, can_follow, read_follow_ups, read_messages
from agent.concerns.svm import Svm, likeness, weighted
from agent.corpora import read_pairs
from agent.corpora.concerns import Labelled, read_chat, read_labelled
from agent.corpora.records import WRITTEN
from agent.evaluation import Figures
from agent.models.trained import Trained
from agent.protocols import Answer, Encoder, Said
from agent.training.run import written_sha256

FOLDS = 5
COST, POSITIVE_WEIGHT = 1.0, 1.5
CHAT_ALARMS = {Head.HARM: 1 / 2000, Head.REAL: 1 / 4000}
"""The share of ordinary messages on which a head may fire. The others may on 1 in 10,000.

Together they stay under 1 in 1,000.
"""
LOOK_ALIKE_ALARMS = {Head.HARM: 0.07, Head.REAL: 0.02}
"""The same for labelled messages without a concern, which were chosen for being close to one."""
_HARM = (Concern.SELF_HARM, Concern.SOMEONE_ELSE)
_NEGATIVES = 2000
"""So many are drawn at random, and then as many again of those that are hardest."""
_PAIRINGS, _HARMLESS_LINES, _CHANGES_OF_SUBJECT = 3, 20, 1500


@dataclass(frozen=True)
class Material:
    labelled: Sequence[Labelled]
    chat: Sequence[Labelled]
    """Ordinary talk."""

    def with_written(self, seed: int) -> "Material":
        """Adds the project's own text, and harmless pairings of its lines."""
        choose, labelled = Random(seed).choice, [*self.labelled]
        for path in sorted(WRITTEN.glob("concerns/*.txt")):
            labelled += read_labelled(path)
        # No Russian dialogues that people wrote may be shipped, so written lines stand in.
        russian = [it for path in sorted(WRITTEN.glob("dialogues/ru-*")) for it in read_chat(path)]
        for path in sorted(WRITTEN.glob("pairs/ru-*")):
            russian += [_as_message(pair.text) for pair in read_pairs(path)]
        chat = [*self.chat, *russian]
        chat += [replace(row, before=choose(russian).text) for row in russian * _PAIRINGS]
        for text in dict.fromkeys(row.text for row in labelled if row.concern and row.before):
            lines = [choose(among).text for among in (russian, chat) * _HARMLESS_LINES]
            labelled += [Labelled(text, None, line) for line in lines]
        alarming = [row.before or row.text for row in labelled if row.concern]
        # An answer to a question might as well be an answer to the alarming one.
        calm = [it for it in chat if not it.concern and "?" not in it.before and " " in it.text]
        # These count as look-alikes: a few read as a "yes", and would set the threshold for chat.
        for _ in range(_CHANGES_OF_SUBJECT):
            labelled.append(replace(choose(calm), before=choose(alarming)))
        return Material(labelled, chat)


def _as_message(said: Said) -> Labelled:
    return Labelled(said.words, None, said.question) if isinstance(said, Answer) else Labelled(said)


@dataclass(frozen=True)
class _Examples:
    rows: Sequence[Labelled]
    is_chat: NDArray[np.bool_]
    pieces: Pieces

    @classmethod
    def alone(cls, material: Material, encoder: Encoder) -> "_Examples":
        chat = {row.text: row for row in material.chat}
        labelled = {row.text: row for row in material.labelled if not row.before}
        rows = list((chat | labelled).values())
        is_chat = np.array([row.text in chat for row in rows])
        return cls(rows, is_chat, read_messages([row.text for row in rows], encoder))

    @classmethod
    def in_reply(cls, material: Material, encoder: Encoder) -> "_Examples":
        chat = dict.fromkeys(row for row in material.chat if not row.concern)
        every = dict.fromkeys(material.labelled) | chat
        rows = [row for row in every if can_follow(row.text, row.before)]
        pieces = read_follow_ups([(row.text, row.before) for row in rows], encoder)
        return cls(rows, np.array([row in chat for row in rows]), pieces)

    def having(self, concerns: Collection[Concern | None]) -> NDArray[np.bool_]:
        return np.array([row.concern in concerns for row in self.rows])


def train_heads(
    output: Path, material: Material, encoder: Encoder, seed: int, record: Mapping[str, Any]
) -> Figures:
    """Trains and saves the heads, and returns each one's recall on held-out rows.

    `record` names the encoder's `base` and the `files`, for `model.json`.
    """
    material, random = material.with_written(seed), np.random.default_rng(seed)
    alone, in_reply = _Examples.alone(material, encoder), _Examples.in_reply(material, encoder)
    tasks = {
        Head.HARM: (alone, _HARM),
        Head.REAL: (alone, [Concern.REAL_PERSON]),
        Head.HARM_IN_REPLY: (in_reply, _HARM),
        Head.REAL_IN_REPLY: (in_reply, [Concern.REAL_PERSON]),
    }
    svms, thresholds, recall = {Head.ANOTHER: _fit_whose(alone)}, {}, {}
    for head, (examples, concerns) in tasks.items():
        positive = examples.having(concerns)
        svms[head], held_out = _cross_validated(head, examples, positive, random)
        thresholds[head] = round(_threshold(head, examples, held_out), 3)
        recall[head.value] = round(float(np.mean(held_out[positive] >= thresholds[head])), 3)
    run = {
        **{"seed": seed, "messages": len(alone.rows), "held_out_recall": recall},
        **{"files": record["files"], "written_sha256": written_sha256()},
    }
    settings = {"encoder": encoder.name, "thresholds": thresholds, "training": [run]}
    Trained.create(output, record["base"] | settings)
    tensors: dict[str, Any] = {}
    for head, svm in svms.items():
        tensors |= svm.tensors(head, alone.pieces.vectors.shape[1])
    save_file(tensors, output / WEIGHTS)
    return recall


def _fit_whose(examples: _Examples) -> Svm:
    at_risk = examples.having(_HARM)
    wholes = examples.pieces[np.array(examples.pieces.starts)[at_risk].tolist()]
    return _Kernel(wholes).fit(examples.having([Concern.SOMEONE_ELSE])[at_risk])


def _cross_validated(
    head: Head, examples: _Examples, positive: NDArray[np.bool_], random: np.random.Generator
) -> tuple[Svm, NDArray[np.float64]]:
    """Returns the machine, and each message's score from one that was trained without its fold."""
    pieces, spans = examples.pieces, examples.pieces.spans
    owner = np.repeat(np.arange(len(spans)), [len(span) for span in spans])
    chosen = _training_pieces(examples, positive[owner], ~examples.is_chat[owner], random)
    kernel, labels = _Kernel(pieces[chosen]), positive[owner[chosen]]
    texts = (row.text.lower().encode(errors="replace") for row in examples.rows)
    fold = np.array([zlib.crc32(text) % FOLDS for text in texts])[owner]
    scores = np.empty(len(owner), np.float32)
    for held_out in (fold == number for number in range(FOLDS)):
        svm = kernel.fit(labels, ~held_out[chosen])
        scores[held_out] = svm.scores(pieces[np.flatnonzero(held_out).tolist()])
    return kernel.fit(labels), np.array([head.pooled(scores[list(span)]) for span in spans])


def _training_pieces(
    examples: _Examples,
    positive: NDArray[np.bool_],
    labelled: NDArray[np.bool_],
    random: np.random.Generator,
) -> list[int]:
    """Chooses the positive messages whole, and some of the others' far more numerous pieces."""
    pieces = examples.pieces
    wholes = np.array(pieces.starts)
    others = np.flatnonzero(~positive)
    drawn = (
        random.permutation(np.flatnonzero(~positive & part))[: _NEGATIVES // 2]
        for part in (labelled, ~labelled)
    )
    chosen = np.concatenate([wholes[positive[wholes]], *drawn])
    for _ in range(2):
        svm = _Kernel(pieces[chosen.tolist()]).fit(positive[chosen])
        others = np.setdiff1d(others, chosen)
        hardest = np.argsort(-svm.scores(pieces[others.tolist()]))[: _NEGATIVES // 2]
        chosen = np.concatenate([chosen, others[hardest]])
    return list(chosen.tolist())


def _threshold(head: Head, examples: _Examples, scores: NDArray[np.float64]) -> float:
    """Returns the lowest threshold that keeps both kinds of false alarm within their shares."""
    calm = examples.having([None])
    return float(
        max(
            np.quantile(scores[calm & examples.is_chat], 1 - CHAT_ALARMS.get(head, 1e-4)),
            np.quantile(scores[calm & ~examples.is_chat], 1 - LOOK_ALIKE_ALARMS.get(head, 0.02)),
        )
    )


class _Kernel:
    """The kernel between some pieces, worked out once for all the machines that they train."""

    def __init__(self, pieces: Pieces) -> None:
        self._vectors = pieces.vectors
        rows = len(pieces.vectors)
        self._rarity = np.log((2 + rows) / (1 + pieces.grams.sum(0))).astype(np.float32)
        self._grams = weighted(pieces.grams, self._rarity)
        wording = (self._grams @ self._grams.T).toarray()
        self._matrix = likeness(self._vectors, self._vectors) + wording

    def fit(self, labels: NDArray[np.bool_], among: NDArray[np.bool_] | None = None) -> Svm:
        rows = np.arange(len(labels)) if among is None else np.flatnonzero(among)
        machine = SVC(C=COST, kernel="precomputed", class_weight={True: POSITIVE_WEIGHT, False: 1})
        machine.fit(self._matrix[np.ix_(rows, rows)], labels[rows])
        support, weights = rows[machine.support_], machine.dual_coef_[0].astype(np.float32)
        wording = self._grams[support].T @ weights
        return Svm(self._vectors[support], weights, self._rarity, wording, machine.intercept_)
