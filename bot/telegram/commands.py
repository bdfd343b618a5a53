"""The commands that people are told of, in the language of the update at hand."""

from aiogram.filters import Command
from aiogram.utils.i18n import gettext as _


def command(*names: str) -> Command:
    """Phones capitalise as they please."""
    return Command(*names, ignore_case=True)


def for_everyone() -> dict[str, str]:
    return {
        "start": _("say hello"),
        "help": _("this list"),
        "persona": _("who you are talking to"),
        "retry": _("get another reply to your last message"),
        "undo": _("take back your last message and its reply"),
        "reset": _("start the conversation over"),
        "memory": _("what I remember, and deleting it"),
        "privacy": _("what is stored, and who can read it"),
        "consent": _("allow or refuse use of your chats for research"),
        "mydata": _("get a file of all that is stored on you"),
        "forgetme": _("erase all that is stored on you"),
    }


def for_admins() -> dict[str, str]:
    """Each key is a command's name, then its arguments."""
    return {
        "newpersona NAME": _("create a persona, with a fact on each following line"),
        "personas": _("list the personas"),
        "assign NAME [CHAT_ID|default]": _("choose who plays here, in another chat, or by default"),
        "facts NAME": _("show a persona's canon"),
        "addfact NAME TEXT": _("add to a persona's canon"),
        "mode [model|gmk|hybrid]": _("choose when facts are made up"),
        "why": _("show how the last reply, or the one you reply to, came about"),
        "export [FORMAT] [FILTERS]": _("get the chats of those who consent, as a file"),
        "split [A B|off]": _("compare two systems or modes by their ratings"),
        "reindex": _("re-embed, tidy facts and rebuild the indexes now"),
    }


def names(commands: dict[str, str]) -> list[str]:
    return [usage.split()[0] for usage in commands]


def describe(commands: dict[str, str]) -> str:
    return "\n".join(f"/{usage} — {purpose}" for usage, purpose in commands.items())
