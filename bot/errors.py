"""Failures that an operator can mend, as against faults in the program."""

from agent.errors import CorpusError
from agent.protocols import ModelError
from memory.errors import DatabaseError


class OperatorError(Exception):
    """The message is one line that says what is wrong and, where it can, what to do."""


EXPLAINED = (OperatorError, DatabaseError, ModelError, CorpusError)
"""Errors whose messages are written for an operator, and quote no secret and no chat."""
