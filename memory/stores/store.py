"""What the stores have in common."""

from typing import TypeVar

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import SQLModel, select
from sqlmodel.ext.asyncio.session import AsyncSession

Row = TypeVar("Row", bound=SQLModel)


class Store:
    def __init__(self, session: AsyncSession) -> None:
        self._session = session

    async def _insert(self, row: Row) -> Row:
        self._session.add(row)
        await self._session.flush()
        return row

    async def _find_or_make(self, table: type[Row], **identity: object) -> Row:
        """Safe when two transactions do it at once, and writes nothing if the row is there."""
        query = select(table).filter_by(**identity)
        if row := (await self._session.exec(query)).first():
            return row
        await self._session.exec(insert(table).values(**identity).on_conflict_do_nothing())
        return (await self._session.exec(query)).one()
