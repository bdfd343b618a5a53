"""Errors that the command line explains without importing the code that raises them."""


class CorpusError(Exception):
    """A file can't be read as a corpus. The message names the file and the line."""
