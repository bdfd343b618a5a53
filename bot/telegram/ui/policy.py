"""The privacy policy, which follows the settings so that it stays true."""

from urllib.parse import urlsplit

from bot.settings import Settings
from bot.translation import gettext as _


def privacy_policy(settings: Settings) -> str:
    stored = _(
        "What is stored: your Telegram id, name and username, former ones too; your messages to "
        "me and my replies; facts drawn from them, with their vectors; how each reply came about; "
        "your ratings; and your part in a study, with any participant code. "
        "In a group I store only what is addressed to me."
    )
    readers = _(
        "Who can read it: whoever runs this bot's server, and Telegram, which carries it. The "
        "bot's admins can read what I've made up about myself in your chats, with the message and"
        " reply that it came from, and can make such a fact part of the character for everyone. "
        "If a reply gets 👎, they can read it, your message and the facts that I used for it. They"
        " aren't shown your name with these. Otherwise nothing passes from one chat to another. "
        "In a group, what I make up is shared by all members."
    )
    research = _(
        "Research: your conversations are exported only if you agree with /consent yes. "
        "The default is no."
    )
    rights = _(
        "/memory shows what I know of you, /mydata sends you all that is stored, and /forgetme "
        "erases it, with facts made part of the character and your words in my replies to others. "
        "It can't reach backups or exports that were made before, or what other people wrote. "
        "An admin's decision to allow or ban your id stays. So do hashes of your id, name and "
        "erased facts, so that a backup can't bring you back and exports still mask your name."
    )
    media = _(
        "A voice message or round video is transcribed on the bot's own server. The transcript is "
        "stored as your message, and the recording isn't kept. Of a picture, only its caption is."
    )
    reminders = _(
        "I keep a reminder until it is sent or cancelled, however long that takes. I also keep "
        "whether you want check-ins, and when I sent the last."
    )
    stored = f"{stored} {media} {reminders}"
    return "\n\n".join([stored, _kept_for(settings), readers, _model(settings), research, rights])


def _kept_for(settings: Settings) -> str:
    if settings.retention_days is None:
        return _("How long: until you erase it.")
    return _(
        "How long: messages are deleted after {days:g} days, and what you've told me once we "
        "haven't talked for that long. The rest stays until you erase it."
    ).format(days=settings.retention_days)


def _model(settings: Settings) -> str:
    if not settings.generator_url:
        return _("Models: they run on the bot's own server. No remote model sees your messages.")
    return _(
        "Models: replies are written by a remote model at {host}. It is sent your recent "
        "messages, the facts and earlier messages that bear on them, and your local time. It is "
        "never sent your Telegram id, and is sent your name only in a group."
    ).format(host=urlsplit(settings.generator_url).hostname)
