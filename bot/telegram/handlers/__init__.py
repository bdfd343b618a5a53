"""What the bot does with each kind of update. A module builds one router."""

from aiogram import Router

from bot.telegram.handlers import (
    admin,
    choosing,
    claiming,
    conversation,
    feedback,
    operation,
    privacy,
    refusals,
    remembered,
    research,
    welcome,
)


def routers() -> list[Router]:
    """The first that matches handles an update, so commands come before the catch-alls."""
    return [
        refusals.admins_only(admin.router(), operation.router(), research.router()),
        welcome.router(),
        claiming.router(),
        choosing.router(),
        privacy.router(),
        remembered.router(),
        conversation.router(),
        feedback.router(),
        refusals.router(),
    ]
