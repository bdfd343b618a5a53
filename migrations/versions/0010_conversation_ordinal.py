"""A conversation's place among its persona's, by which they take the greetings in turn"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # Those that are under way were all sent the first greeting.
    op.add_column(
        "conversation", sa.Column("ordinal", sa.Integer, nullable=False, server_default="0")
    )
