"""The command menus that Telegram shows: one for everyone, and a longer one for each admin."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from aiogram import BaseMiddleware, Bot
from aiogram.exceptions import AiogramError
from aiogram.methods import DeleteMyCommands, SetMyCommands, TelegramMethod
from aiogram.types import BotCommand, BotCommandScopeChat, TelegramObject

from bot.commands import for_admins, for_everyone
from bot.settings import Settings
from bot.telegram.middleware.access import admins
from bot.translation import catalogues, use_language
from memory.database import Database

log = logging.getLogger(__name__)

_HOLDERS_OPTION = "admin menus"
_PATIENCE = 5


class Menus(BaseMiddleware):
    """Sets the menus. They are a convenience, so they bypass the outbox and may fail unnoticed."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._languages = [None, *catalogues()]
        self._served: set[int] = set()

    async def publish(self, database: Database, settings: Settings) -> None:
        """Sets every menu, and takes the admins' one from those who are no longer admins."""
        async with database.transaction() as stores:
            current = await admins(stores, settings)
            former = set(await stores.options.get(_HOLDERS_OPTION) or ()) - current
            await stores.options.set(_HOLDERS_OPTION, sorted(current))
        withdrawals = [
            DeleteMyCommands(scope=BotCommandScopeChat(chat_id=admin), language_code=language)
            for admin in former
            for language in self._languages
        ]
        calls = [*self._menu(None), *withdrawals]
        await asyncio.gather(*map(self._try, calls), *map(self.show_to, current))

    async def show_to(self, admin: int) -> None:
        if all(await asyncio.gather(*map(self._try, self._menu(admin)))):
            self._served.add(admin)

    async def __call__(
        self,
        handler: Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]],
        event: TelegramObject,
        data: dict[str, Any],
    ) -> Any:
        """Sets an admin's menu at their first message, before which Telegram refuses it."""
        chat_id = data["incoming"].telegram_chat_id
        if data["is_admin"] and chat_id > 0 and chat_id not in self._served:
            self._served.add(chat_id)
            await self.show_to(chat_id)
        return await handler(event, data)

    def _menu(self, admin: int | None) -> list[SetMyCommands]:
        """Returns the calls that set a menu, one for each language."""
        scope = BotCommandScopeChat(chat_id=admin) if admin else None
        calls = []
        for language in self._languages:
            with use_language(language):
                purposes = for_everyone() | (for_admins() if admin else {})
            commands = [
                BotCommand(command=usage.split()[0], description=purpose)
                for usage, purpose in purposes.items()
            ]
            calls.append(SetMyCommands(commands=commands, scope=scope, language_code=language))
        return calls

    async def _try(self, call: TelegramMethod[bool]) -> bool:
        try:
            return await self._bot(call, request_timeout=_PATIENCE)
        except AiogramError as error:
            log.debug("A command menu wasn't set (%s)", type(error).__name__)
            return False
