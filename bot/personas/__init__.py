"""Persona files: reading what people bring, writing it back, and the personas that ship."""

from bot.personas.builtin import builtin_personas, starter_bank
from bot.personas.files import read_personas
from bot.personas.limits import MAX_FILE_BYTES
from bot.personas.sheet import Imported, PersonaError, PersonaSheet
from bot.personas.text import parse_text, write_persona

__all__ = [
    "MAX_FILE_BYTES",
    "Imported",
    "PersonaError",
    "PersonaSheet",
    "builtin_personas",
    "parse_text",
    "read_personas",
    "starter_bank",
    "write_persona",
]
