"""/timezone: the zone in which a person's days begin and end."""

from aiogram import Router
from aiogram.filters import CommandObject
from aiogram.types import Message

from bot.settings import Settings
from bot.telegram.handlers.privacy import sender
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.timezones import zone_for, zone_named
from bot.translation import gettext as _
from memory.stores import Stores

_DEFAULT = ("default", "reset", "сброс")


def router() -> Router:
    router = Router(name="timezone")
    router.message.register(timezone, command("timezone"), sender)
    return router


async def timezone(
    message: Message,
    command: CommandObject,
    person_id: int,
    answer: Responder,
    stores: Stores,
    settings: Settings,
) -> None:
    person, typed = await stores.people.meet(person_id), (command.args or "").strip()
    how = _("To change it, send /timezone Europe/Berlin, /timezone UTC+3 or /timezone default.")
    if typed.casefold() in _DEFAULT:
        person.timezone = None
    elif named := zone_named(typed):
        person.timezone = str(named)
    elif typed:
        await answer(" ".join([_("I know no such time zone."), how]))
        return
    await stores.check_ins.look_at(person_id)
    zone = zone_for(person.timezone, settings.timezone)
    now = f"{message.date.astimezone(zone):%Y-%m-%d %H:%M}"
    said = _("Your time zone is {zone}, where it is {time}.").format(zone=zone, time=now)
    await answer(said if typed else f"{said} {how}")
