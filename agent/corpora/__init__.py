"""Readers for dialogue and consistency corpora, in the layouts that their authors publish."""

from agent.corpora.dialogues import read_dialogues
from agent.corpora.pairs import read_pairs
from agent.corpora.records import Dialogue, Pair, Utterance
from agent.errors import CorpusError

__all__ = ["CorpusError", "Dialogue", "Pair", "Utterance", "read_dialogues", "read_pairs"]
