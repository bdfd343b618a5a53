"""${message}"""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.dialects.postgresql import JSONB
${imports if imports else ""}
revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
% if not down_revision:
    op.execute("CREATE EXTENSION IF NOT EXISTS vector")
% endif
    ${upgrades if upgrades else "pass"}
