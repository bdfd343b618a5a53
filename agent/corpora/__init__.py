"""Readers for dialogue and consistency corpora, in the layouts that their authors publish."""

from agent.corpora.dialogues import read_dialogues
from agent.corpora.pairs import read_pairs
from agent.corpora.records import CorpusError, Dialogue, Pair, Utterance

__all__ = ["CorpusError", "Dialogue", "Pair", "Utterance", "read_dialogues", "read_pairs"]
