"""Training KvBERT: the parser, then the tree-LSTM alone, then everything together."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from random import Random

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss

from agent.consistency.checker import Encoded, PairEncoder, logits
from agent.consistency.filter import Label
from agent.consistency.kvbert import Reader
from agent.consistency.parser import Parser
from agent.consistency.tree_lstm import Head
from agent.consistency.trees import Tree, WordVectors
from agent.corpora import CorpusError, Pair
from agent.models.batches import padded
from agent.models.trained import Trained, device, learned
from agent.protocols import words_of
from agent.training.lean import make_lean, only_top
from agent.training.loop import console, fit, like_length
from agent.training.mix import Material, Mix
from agent.training.run import Run, over_epochs

_PARSER_EPOCHS = 15
_PARSER_STEPS = 5
"""The parser's most steps for each joint one, in a run of a set number of steps."""
_PARSER_RATE = 3e-3
_TREE_RATE = 5e-4
_PAIR_TOKENS = 64
"""A step takes at most so many tokens for each pair of a full batch."""
_NLI = ("entailment", "contradiction", "neutral")
_ALLOWED = {
    Label.ENTAILED: (True, False, False),
    Label.CONTRADICTED: (False, True, False),
    Label.IRRELEVANT: (False, False, True),
    None: (True, False, True),
}

Batch = list[tuple[Encoded, Pair]]


def train_checker(
    run: Run,
    material: Material,
    *,
    tree: bool = True,
    bert: bool = True,
    tree_epochs: float = 1,
    layers: int | None = None,
    keep: float = 0,
    start: Trained | None = None,
) -> Trained:
    """Trains a checker. With `start`, goes on from it and keeps its base, parser and threshold.

    Without `bert`, the verdicts are left to the tree-LSTM, as it is after its `tree_epochs` alone.
    With `layers`, only so many of the base's top layers learn. With `keep`, the result is a
    weighted mean with the weights that the joint steps began from, which forgets less.
    """
    trained = run.begin(start, lambda _: {"tree": tree, "bert": bert, "threshold": 0.5})
    steps = {}
    random = Random(run.seed)
    torch.manual_seed(run.seed)
    vectors, reader = WordVectors(trained), Reader(trained)
    parser, head = Parser(vectors), Head(vectors, reader.size, tree=trained.settings["tree"])
    parts: dict[str, nn.Module] = {"parser": parser, "reader": reader, "head": head}
    parses = (
        {}
        if material.treebanks
        else {words_of(p.text): Tree(*p.parse) for p in material.pairs if p.parse}
    )
    if start:
        for name, module in parts.items():
            start.restore(name, module)
    else:
        _start_from_nli(head, reader)
    if tree and not start:
        treebanks = material.treebanks or [list(parses.values())]
        steps["parser"] = _train_parser(run, parser, treebanks, random)
    encode = PairEncoder(parser.to(device()).eval())
    mix = Mix(material, random) if material.augmented else None

    def epoch() -> list[Pair]:
        pairs = mix.epoch() if mix else material.pairs
        return random.sample(pairs, len(pairs))

    def batches(drawn: Sequence[Pair]) -> list[Batch]:
        with console.status("Parsing"):
            drawn = list(map(mix.noise, drawn)) if mix else drawn
            encoded = encode([(pair.premise, pair.text) for pair in drawn], parses)
        examples = list(zip(encoded, drawn, strict=True))
        whole = like_length(examples, lambda example: len(example[0].ids), run.batch, random)
        parts = [part for batch in whole for part in _within(batch, _PAIR_TOKENS * run.batch)]
        return random.sample(parts, len(parts))[: len(whole) if run.steps else None]

    if tree and not start:
        drawn = over_epochs(tree_epochs, epoch)
        if run.steps:
            drawn = drawn[: ceil(tree_epochs * run.steps * run.batch)]
        alone = partial(_loss, None, head)
        share = 0.05 if bert else 0.9
        steps["trees"] = fit(
            run, "trees", head, batches(drawn), alone, rate=_TREE_RATE, share=share
        )
    if trained.settings.get("bert", True):
        make_lean(reader)
        both, joint = nn.ModuleList([reader, head]), batches(run.draw(epoch, run.batch))
        share = 1 if start else 0.85
        loss = partial(_loss, reader, head)
        before = {name: it.to(device(), copy=True) for name, it in learned(both).items() if keep}
        with only_top(reader, layers):
            steps["joint"] = fit(run, "joint", both, joint, loss, share=share)
        after = learned(both)
        for name, weights in before.items():
            after[name].lerp_(weights, keep)
    for name, module in parts.items():
        trained.save(name, module)
    trained.update(sentence_size=reader.size)
    run.record(trained, start, steps, augmented=material.augmented, layers=layers, keep=keep)
    return trained


def _within(batch: Batch, tokens: int) -> list[Batch]:
    """Splits a batch of long pairs evenly, since it would take several times the memory."""
    parts = min(len(batch), ceil(len(batch) * max(len(it.ids) for it, _ in batch) / tokens))
    return [batch[start::parts] for start in range(parts)]


def _loss(reader: Reader | None, head: Head, batch: Batch) -> torch.Tensor:
    """Returns the loss on the allowed labels together, and on `restated` where it is known."""
    scores = logits(reader, head, [encoded for encoded, _ in batch])
    allowed = torch.tensor([_ALLOWED[pair.label] for _, pair in batch], device=scores.device)
    allowed |= torch.tensor([[not pair.labelled] for _, pair in batch], device=scores.device)
    labels = -scores[:, :3].log_softmax(1).masked_fill(~allowed, -torch.inf).logsumexp(1).mean()
    wrong = (Label.CONTRADICTED, Label.IRRELEVANT)
    known = scores.new_tensor([p.restated is not None or p.label in wrong for _, p in batch])
    restated = scores.new_tensor([bool(pair.restated) for _, pair in batch])
    return labels + binary_cross_entropy_with_logits(scores[:, 3], restated, weight=known)


@torch.no_grad()
def _start_from_nli(head: Head, reader: Reader) -> None:
    for row, label in enumerate(_NLI):
        if label in reader.nli_rows:
            head.from_sentence.weight[row], head.from_sentence.bias[row] = reader.nli_rows[label]


def _train_parser(run: Run, parser: Parser, treebanks: Sequence[list[Tree]], random: Random) -> int:
    if not all(treebanks):
        raise CorpusError("the parser needs a treebank, or pairs that come with their parses")
    # A small treebank is repeated, or its language would be drowned out.
    largest = max(map(len, treebanks))
    trees = [tree for bank in treebanks for tree in bank * round((largest / len(bank)) ** 0.4)]

    def loss(batch: list[Tree]) -> torch.Tensor:
        with torch.autocast(device().type, enabled=False):
            scores = parser([tree.words for tree in batch])
        heads = padded([tree.heads for tree in batch], -1).to(scores.device)
        return nll_loss(scores.flatten(0, 1), heads.flatten(), ignore_index=-1)

    batches = over_epochs(
        _PARSER_EPOCHS,
        lambda: like_length(trees, lambda tree: len(tree.words), run.batch, random),
    )
    if run.steps:
        batches = batches[: _PARSER_STEPS * run.steps]
    return fit(run, "parser", parser, batches, loss, rate=_PARSER_RATE, share=0.1)
