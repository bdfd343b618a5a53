"""Who may do what, and the answers to all that no other handler takes."""

from aiogram import F, Router
from aiogram.filters import MagicData
from aiogram.types import CallbackQuery, Message

from bot.commands import for_admins, names
from bot.telegram.messages import Received
from bot.telegram.outbound.responder import Responder
from bot.translation import gettext as _
from bot.turn.participant import Participant


def admins_only(*routers: Router) -> Router:
    """Keeps routers to admins. The right is checked at each message and each press."""
    guard = Router(name="admins")
    guard.message.filter(MagicData(F.is_admin))
    guard.callback_query.filter(MagicData(F.is_admin))
    guard.include_routers(*routers)
    return guard


def router() -> Router:
    router = Router(name="fallbacks")
    router.message.register(other_command, MagicData(F.received.command))
    router.message.register(not_text)
    router.callback_query.register(other_button)
    return router


async def other_command(
    message: Message, received: Received, answer: Responder, participant: Participant
) -> None:
    if received.command in names(for_admins()):
        await answer(_("Only this bot's admins can do that."))
    elif not participant.in_group or received.names_bot:  # In a group it may be another bot's.
        await answer(_("I don't know that command. /help lists the ones I do."))


async def not_text(message: Message, answer: Responder) -> None:
    await answer(_("Sorry, I can't read that kind of message. Could you put it in words?"))


async def other_button(press: CallbackQuery, answer: Responder) -> None:
    await answer.call(press.answer(_("That button doesn't work for you, or not any more.")))
