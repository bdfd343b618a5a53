"""What the stores have in common.

SQLAlchemy takes longer to build a statement than Postgres takes to run it. So those that every
turn needs are built once, with named parameters.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import ARRAY, BigInteger, BindParameter, bindparam, text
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

    @asynccontextmanager
    async def _many_rows(self) -> AsyncIterator[None]:
        """Lets Postgres keep its plans for foreign keys while the block adds or deletes rows.

        Our sessions plan every statement anew, which includes each key's check for each row.
        """
        connection = await self._session.connection()
        await connection.execute(text("SET LOCAL plan_cache_mode = auto"))
        yield
        await connection.execute(text("SET LOCAL plan_cache_mode = force_custom_plan"))

    async def _find_or_make(
        self, table: type[Row], initial: Mapping[str, object] | None = None, /, **identity: object
    ) -> Row:
        """Finds a row, or inserts it with `initial`. Two transactions may do so at once."""
        query = _finding(table, *((name, value is None) for name, value in identity.items()))
        found: Row | None = (await self._session.exec(query, params=identity)).first()
        if found:
            return found
        values = {**identity, **(initial or {})}
        await self._session.exec(insert(table).values(values).on_conflict_do_nothing())
        made: Row = (await self._session.exec(query, params=identity)).one()
        return made


def ids(name: str) -> BindParameter[Any]:
    """Makes a parameter that takes a list of any length."""
    return bindparam(name, type_=ARRAY(BigInteger))


@cache
def _finding(table: type[SQLModel], *columns: tuple[str, bool]) -> Any:
    """Builds a query by these columns. Each comes with whether it must be null."""
    wanted: dict[str, Any] = {name: None if null else bindparam(name) for name, null in columns}
    return select(table).filter_by(**wanted)
