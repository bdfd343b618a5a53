"""Indexes for /dislikes, /split, /review and the scheduled job, which read whole tables"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_index("disliked_turns", "turn", ["id"], postgresql_where=sa.text("rating = -1"))
    op.create_index(
        "turns_in_splits",
        "turn",
        [sa.text("(trace ->> 'arm')")],
        postgresql_where=sa.text("trace ->> 'arm' IS NOT NULL"),
    )
    op.create_index(
        "replaced_facts", "fact", ["encoder"], postgresql_where=sa.text("retirement = 'replaced'")
    )
    op.create_index(
        "unchecked_facts",
        "fact",
        ["id"],
        postgresql_where=sa.text("checked_version = 0 AND kind <> 'canon' AND retired_at IS NULL"),
    )
    op.create_index(
        "improvised_facts",
        "fact",
        ["id"],
        postgresql_include=["conversation_id", "checked_version", "reviewed_at"],
        postgresql_where=sa.text("kind = 'improvised' AND retired_at IS NULL"),
    )
