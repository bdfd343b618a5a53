"""Choices that hold for the whole bot and outlast a restart."""

from typing import Any

from sqlalchemy import bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import select

from memory.stores.store import Store
from memory.tables.personas import Option

_VALUE = select(Option.value).where(Option.name == bindparam("name"))


class Options(Store):
    async def get(self, name: str) -> Any:
        return (await self._session.exec(_VALUE, params={"name": name})).first()

    async def set(self, name: str, value: Any) -> None:
        row = insert(Option).values(name=name, value=value)
        await self._session.exec(
            row.on_conflict_do_update(index_elements=["name"], set_={"value": row.excluded.value})
        )
