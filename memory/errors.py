"""What memory tells an operator."""


class DatabaseError(Exception):
    """The database can't be used. The message is one line and holds no password."""
