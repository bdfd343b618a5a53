"""Training the large generator's adapter for notes, which leaves its replies as they are."""

from collections.abc import Sequence
from random import Random

import torch
from transformers import DynamicCache

from agent.corpora.scenes import Scene
from agent.generation.tuned.sequence import ChatSequences, is_tuned
from agent.models.downloads import with_base
from agent.models.trained import Trained
from agent.models.tuned import NOTES, PART, NoteTaker
from agent.protocols import ModelError
from agent.training.loop import fast_bfloat16, fit
from agent.training.run import Run
from agent.training.tree import Tree
from agent.training.tuned import note_segments

_DECISIONS = (2.0, 4.0)
"""The weights of a first token that notes nothing, and of one that does. A missed fact is lost,
while a wrong one is still checked."""


def train_notes(run: Run, scenes: Sequence[Scene], layers: int, start: Trained) -> Trained:
    """Gives `start` an adapter for notes on its top `layers` layers, or goes on with its own."""
    if not is_tuned(start):
        raise ModelError(f"{start.folder} wasn't made by `train large`")
    trained = run.begin(start, lambda _: {})
    trained.update(notes=start.settings.get(NOTES, {"rank": run.rank, "layers": layers}))
    start.copy(PART, trained)
    sequences, random = ChatSequences.of(trained), Random(run.seed)
    lessons = [NoteLesson(scene, sequences) for scene in scenes]
    drawn = run.draw(lambda: random.sample(lessons, len(lessons)))
    torch.manual_seed(run.seed)
    dtype = torch.bfloat16 if fast_bfloat16() else torch.float32
    model = with_base(trained.base, lambda: NoteTaker(trained, dtype))
    if NOTES in start.settings:
        start.restore(NOTES, model)
    steps = fit(run, NOTES, model, drawn, lambda lesson: lesson.loss(model))
    trained.save(NOTES, model)
    run.record(trained, start, {NOTES: steps})
    return trained


class NoteLesson:
    """A scene as a tree with the talk first, which needs no gradient, and then all its notes."""

    def __init__(self, scene: Scene, sequences: ChatSequences) -> None:
        segments = [segment for turn in scene for segment in note_segments(turn, sequences)]
        self._tree = Tree()
        for segment in segments:
            self._tree.add(segment.context[:-1])
        self._talk = len(self._tree.ids)
        for segment in segments:
            self._tree.teach(segment, _DECISIONS[len(segment.written) > 1])

    def loss(self, model: NoteTaker) -> torch.Tensor:
        tree, cache = self._tree, DynamicCache()
        with torch.no_grad(), model.adapted.disable_adapter():
            tree.states(model.adapted, range(self._talk), cache)
        states = tree.states(model.adapted, range(self._talk, len(tree.ids)), cache)
        return tree.loss(model.adapted, states) / tree.weight
