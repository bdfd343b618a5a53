"""Reminders, and who wants check-ins"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    time, now = sa.DateTime(timezone=True), sa.func.now()
    op.create_table(
        "reminder",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("conversation_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("speaker_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("due_at", time, nullable=False, index=True),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("turn_id", sa.BigInteger, index=True),
        sa.Column("cancelled_by_turn_id", sa.BigInteger, index=True),
        sa.Column("created_at", time, server_default=now, nullable=False),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversation.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["speaker_id"], ["person.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["turn_id"], ["turn.id"], ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["cancelled_by_turn_id"], ["turn.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "check_in_plan",
        sa.Column("person_id", sa.BigInteger, primary_key=True),
        sa.Column("enabled", sa.Boolean, server_default="false", nullable=False),
        sa.Column("due_at", time, server_default=now, nullable=False, index=True),
        sa.Column("last_sent_at", time),
        sa.Column("unanswered", sa.Integer, server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], ondelete="CASCADE"),
    )
