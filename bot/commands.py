"""The commands that people are told of, in the language of the update at hand."""

from bot.translation import gettext as _


def for_everyone() -> dict[str, str]:
    return {
        "start": _("say hello"),
        "help": _("this list"),
        "persona": _("who you are talking to, and whom else you can"),
        "retry": _("get another reply to your last message"),
        "undo": _("take back your last message and its reply"),
        "reset": _("start the conversation over"),
        "rate": _("rate our whole conversation"),
        "memory": _("what I remember: add to it, correct it or delete it"),
        "reminders": _("list or cancel your reminders; to set one, just ask me"),
        "checkins": _("let me write first, to ask how something went"),
        "timezone": _("set your time zone"),
        "privacy": _("what is stored, and who can read it"),
        "consent": _("allow or refuse use of your chats for research"),
        "mydata": _("get a file of all that is stored on you"),
        "forgetme": _("erase all that is stored on you"),
    }


def for_admins() -> dict[str, str]:
    """Returns what each admin command does. A key is a command's name, then its arguments."""
    return {
        "newpersona NAME": _("create a persona, with a fact on each following line"),
        "import [NAME]": _("create personas from a file: as its caption, or a reply to it"),
        "personas [archived]": _("list the personas"),
        "editpersona NAME": _("show a persona, and change their voice, greeting or language"),
        "copypersona NAME NEW_NAME": _("copy a persona"),
        "renamepersona NAME NEW_NAME": _("rename a persona"),
        "exportpersona NAME [card|png]": _("get a persona as a file"),
        "archive NAME": _("take a persona out of use"),
        "unarchive NAME": _("bring an archived persona back"),
        "assign NAME [CHAT_ID [TOPIC_ID]|default]": _(
            "choose who plays here, in another chat, or by default"
        ),
        "unassign [CHAT_ID [TOPIC_ID]]": _("leave this chat, or another, to the default"),
        "choosable NAME [yes|no]": _("let users choose a persona with /persona"),
        "facts NAME": _("show a persona's canon"),
        "addfact NAME TEXT": _("add to a persona's canon"),
        "editfact NAME NUMBER TEXT": _("reword a fact"),
        "delfact NAME [NUMBER|TEXT]": _("delete from a persona's canon"),
        "decide [NUMBER new|old|both]": _("settle a contradiction between a new fact and canon"),
        "review": _("promote improvised facts to canon, or drop them"),
        "dislikes [NUMBER]": _("read the replies that got 👎, with their traces"),
        "stats [DAYS]": _("chats, turns, routes, blocks, ratings and reply times"),
        "allow ID|@USERNAME|here": _("let a person or a group in, or lift a ban"),
        "ban ID|@USERNAME|here": _("keep a person or a group out"),
        "allowlist [on|off]": _("open the bot only to those who are allowed"),
        "mode [model|gmk|hybrid]": _("choose when facts are made up"),
        "why": _("show how the last reply, or the one you reply to, came about"),
        "export [FORMAT] [FILTERS]": _("get the chats of those who consent, as a file"),
        "split [A B|off]": _("compare two systems, modes, personas or generators"),
        "study [new NAME|link|invite|end]": _("run a study with its own consent text"),
        "reindex": _("re-embed, tidy facts and rebuild the indexes now"),
    }


def names(commands: dict[str, str]) -> list[str]:
    return [usage.split()[0] for usage in commands]


def describe(commands: dict[str, str]) -> str:
    return "\n".join(f"/{usage} — {purpose}" for usage, purpose in commands.items())
