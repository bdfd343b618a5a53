"""KvBERT as a `Checker`: from premises and texts to probabilities."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from tokenizers import Encoding

from agent.consistency.parser import Parser
from agent.consistency.questions import ending
from agent.consistency.tree_lstm import Head
from agent.consistency.trees import Tree, WordVectors, profile_tree
from agent.models.batches import by_length, mask, padded, tokens_a_batch
from agent.models.trained import Trained, device
from agent.protocols import Answer, Comparison, Premise, Said, words_of

PAIR_TYPES = 8
"""A longer profile uses the types over again."""
MAX_TOKENS = 256

Read = Callable[[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]
"""Token ids, their mask, segments and pair types to sentence vectors, on any engine."""
_Span = tuple[str, int]
"""Some text, and the type of its tokens."""


@dataclass(frozen=True)
class Encoded:
    """One premise and text, as both sides of the model take them."""

    ids: list[int]
    segments: list[int]
    pair_types: list[int]
    premise: Tree
    text: Tree


class PairEncoder:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._tokenizer = parser.vectors.tokenizer
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(
        self, pairs: Sequence[tuple[Premise, Said]], parses: Mapping[str, Tree] | None = None
    ) -> list[Encoded]:
        """Texts that aren't among `parses` go through the parser."""
        trees = dict(parses or {})
        said = (words_of(side) for pair in pairs for side in pair if isinstance(side, Said))
        texts = list(dict.fromkeys(text for text in said if text not in trees))
        trees.update(zip(texts, self._parser.parse(texts), strict=True))

        def tree(side: Premise) -> Tree:
            return trees[words_of(side)] if isinstance(side, Said) else profile_tree(side)

        spans = [(_spans(premise), _spans(text)) for premise, text in pairs]
        encodings = self._tokenizer.encode_batch(
            [tuple("".join(text for text, _ in side) for side in sides) for sides in spans]
        )
        return [
            Encoded(found.ids, found.type_ids, _types(found, sides), tree(premise), tree(text))
            for (premise, text), sides, found in zip(pairs, spans, encodings, strict=True)
        ]


def _spans(side: Premise) -> list[_Span]:
    """Writes out one side of a pair. A question shares its type with a profile's eighth entry."""
    if isinstance(side, str):
        return [(side, 0)]
    if isinstance(side, Answer):
        return [(f"Q: {ending(side.question)}", PAIR_TYPES), (f" A: {side.words}", 0)]
    return [
        (f"{' ' if i else ''}{key}: {value};", 1 + i % PAIR_TYPES)
        for i, (key, value) in enumerate(side.items())
    ]


def _types(encoding: Encoding, sides: Sequence[Sequence[_Span]]) -> list[int]:
    """Returns each token's type, which is that of the span that it ends in."""
    ends = [list(accumulate(len(text) for text, _ in side)) for side in sides]
    return [
        0 if side is None else sides[side][bisect_right(ends[side], end - 1)][1]
        for side, (_, end) in zip(encoding.sequence_ids, encoding.offsets, strict=True)
    ]


def logits(reader: Read | None, head: Head, batch: Sequence[Encoded]) -> torch.Tensor:
    """-> (pairs, OUTPUTS). With no reader, from the trees alone."""
    sentences = None
    if reader is not None:
        ids = [pair.ids for pair in batch]
        segments = padded([pair.segments for pair in batch])
        types = padded([pair.pair_types for pair in batch])
        sentences = reader(padded(ids), mask(ids), segments, types).to(device())
    scores: torch.Tensor = head(sentences, [p.premise for p in batch], [p.text for p in batch])
    return scores


class KvChecker:
    def __init__(self, trained: Trained, reader: Read | None) -> None:
        self.name = trained.name
        self.threshold: float = trained.settings["threshold"]
        self.borne_out: float = trained.settings.get("borne_out", 0.5)
        self.surely_borne_out: float = trained.settings.get("surely_borne_out", 0.9)
        vectors = WordVectors(trained)
        self.parser = Parser(vectors)
        self._head = Head(vectors, trained.settings["sentence_size"], tree=trained.settings["tree"])
        for part, module in (("parser", self.parser), ("head", self._head)):
            trained.restore(part, module)
            module.to(device()).eval()
        self._reader = reader if trained.settings.get("bert", True) else None
        self._encode = PairEncoder(self.parser)

    def drop_trees(self) -> None:
        """Leaves the verdicts to the sentence vector, to show what the tree-LSTM adds."""
        self._head.structure = None

    @torch.inference_mode()
    def compare(self, pairs: Sequence[tuple[Premise, Said]]) -> list[Comparison]:
        encoded = self._encode(pairs) if pairs else []
        found: dict[int, Comparison] = {}
        for batch in by_length([len(pair.ids) for pair in encoded], tokens_a_batch()):
            scores = logits(self._reader, self._head, [encoded[i] for i in batch])
            rows = torch.cat([scores[:, :3].softmax(1), scores[:, 3:].sigmoid()], dim=1).tolist()
            found.update((i, Comparison(*row)) for i, row in zip(batch, rows, strict=True))
        return [found[i] for i in range(len(pairs))]
