"""What is held on a person, who may use it, and having it erased."""

from aiogram import F, Router
from aiogram.filters import MagicData
from aiogram.types import CallbackQuery, Message
from aiogram.utils.keyboard import InlineKeyboardBuilder

from bot.personal_data import personal_data_file
from bot.settings import Settings
from bot.telegram.messages import Received
from bot.telegram.outbound.responder import Responder
from bot.telegram.ui.commands import command
from bot.telegram.ui.consent import ask_for_consent, join_study
from bot.telegram.ui.policy import privacy_policy
from bot.telegram.withdrawals import Consent, Forget, consent_given, erasure_confirmed
from bot.translation import gettext as _
from bot.turn.participant import Participant
from memory.stores import Stores
from memory.tables.queues import Incoming


def router() -> Router:
    router = Router(name="privacy")
    own_button = MagicData(F.callback_data.person_id == F.participant.speaker_id)
    personal = command(
        "consent", "mydata", "forgetme", "memory", "timezone", "reminders", "checkins"
    )
    router.message.register(show_policy, command("privacy"))
    router.message.register(anonymous, personal, MagicData(F.participant.speaker_id.is_(None)))
    router.message.register(consent, command("consent"), sender)
    router.message.register(send_data, command("mydata"), sender)
    router.message.register(forget, command("forgetme"), sender)
    router.callback_query.register(press_consent, Consent.filter(), own_button)
    router.callback_query.register(press_forget, Forget.filter(), own_button)
    return router


async def sender(event: Message | CallbackQuery, participant: Participant) -> dict[str, int] | bool:
    """Gives handlers the `person_id`, unless the sender is anonymous."""
    return participant.speaker_id is not None and {"person_id": participant.speaker_id}


async def anonymous(message: Message, answer: Responder) -> None:
    await answer(_("You're writing anonymously, so I can't tell who you are. Send it as yourself."))


async def show_policy(message: Message, answer: Responder, settings: Settings) -> None:
    await answer(privacy_policy(settings))


async def consent(
    message: Message,
    received: Received,
    person_id: int,
    answer: Responder,
    stores: Stores,
    incoming: Incoming,
) -> None:
    given = consent_given(received)
    if given is not None:
        await _record_consent(person_id, given, answer, stores, incoming)
    else:
        await ask_for_consent(answer, stores, person_id)


async def press_consent(
    press: CallbackQuery,
    callback_data: Consent,
    answer: Responder,
    stores: Stores,
    incoming: Incoming,
) -> None:
    await answer.call(press.answer())
    await _record_consent(callback_data.person_id, callback_data.given, answer, stores, incoming)


async def send_data(
    message: Message, person_id: int, answer: Responder, stores: Stores, participant: Participant
) -> None:
    if participant.in_group:
        await answer(_("Your data is for your eyes only. Send me /mydata in a private chat."))
    else:
        caption = _("Everything that I hold on you, from every chat.")
        await answer.document(*await personal_data_file(stores, person_id), caption, own_data=True)


async def forget(
    message: Message,
    received: Received,
    person_id: int,
    answer: Responder,
    stores: Stores,
    incoming: Incoming,
) -> None:
    if erasure_confirmed(received):
        await _erase(person_id, answer, stores, incoming)
        return
    warning = _(
        "This erases all that I hold on you, in every chat and group: your messages, my replies "
        "and all facts that came of them. It can't be undone. /mydata gets you a copy first.\n\n"
        "To go ahead, send /forgetme confirm"
    )
    button = InlineKeyboardBuilder()
    button.button(text=_("Erase everything"), callback_data=Forget(person_id=person_id))
    await answer(warning, buttons=button.as_markup())


async def press_forget(
    press: CallbackQuery,
    callback_data: Forget,
    answer: Responder,
    stores: Stores,
    incoming: Incoming,
) -> None:
    await _erase(callback_data.person_id, answer, stores, incoming)
    await answer.call(press.answer())
    if isinstance(press.message, Message):  # Left there, it could be pressed by mistake later.
        await answer.call(press.message.delete_reply_markup())


async def _record_consent(
    person_id: int, given: bool, answer: Responder, stores: Stores, incoming: Incoming
) -> None:
    await stores.people.set_consent(person_id, given, incoming)
    if given:
        await answer(
            _(
                "Thank you. Your conversations may now be exported for research and to train "
                "models, under a pseudonym. /consent no takes that back at any time."
            )
        )
        await join_study(answer, stores, person_id)
    else:
        await answer(_("Understood. From now on, no export will include your conversations."))


async def _erase(person_id: int, answer: Responder, stores: Stores, incoming: Incoming) -> None:
    await stores.people.erase(person_id, incoming)
    await answer(
        _(
            "Done: I've erased your messages, my replies and all that came of them. "
            "Telegram keeps its own copy of the chat until you delete it."
        )
    )
