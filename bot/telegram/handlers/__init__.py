"""What the bot does with each kind of update. A module builds one router."""

from aiogram import Router

from bot.telegram.handlers import (
    admin,
    conversation,
    fallbacks,
    feedback,
    first_admin,
    memory,
    persona,
    privacy,
    reminders,
    timezone,
    welcome,
)
from bot.telegram.handlers.admin import operation, research


def routers() -> list[Router]:
    """Returns the routers. The first that matches handles an update, so catch-alls come last."""
    return [
        fallbacks.admins_only(admin.router(), operation.router(), research.router()),
        welcome.router(),
        first_admin.router(),
        persona.router(),
        privacy.router(),
        memory.router(),
        timezone.router(),
        reminders.router(),
        conversation.router(),
        feedback.router(),
        fallbacks.router(),
    ]
