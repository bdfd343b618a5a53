"""Prints docs/reference.md: `.venv/bin/python docs/reference.py > docs/reference.md`."""

from collections.abc import Iterator
from enum import Enum, EnumType
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from bot.cli import app
from bot.settings import PREFIX, Address, Settings


def shown(default: object) -> str:
    if isinstance(default, Address):
        default = f"{default.host}:{default.port}"
    if isinstance(default, Enum):
        default = default.value
    if isinstance(default, bool):
        default = str(default).lower()
    return f"`{default}`" if default or default == 0 else ""


def choices_in(annotation: Any) -> list[object]:
    if isinstance(annotation, EnumType):
        return list(annotation)
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in choices_in(inner)]


def explained(text: str | None, annotation: Any) -> str:
    choices = ", ".join(map(shown, choices_in(annotation)))
    return f"{text or ''} {choices and f'One of {choices}.'}".strip()


def settings() -> Iterator[str]:
    yield "## Settings\n\nFrom the environment, or a `.env` file in the working folder.\n"
    yield "| Variable | Default | Meaning |\n|---|---|---|"
    for name, field in Settings.model_fields.items():
        default = "" if field.default_factory else shown(field.default)
        meaning = explained(field.description, field.annotation)
        yield f"| `{PREFIX}{name.upper()}` | {default} | {meaning} |"


def commands(group: Any, path: str = "") -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path}{name} ")
            continue
        yield f"\n### `{path}{name}`\n\n{command.help}"
        if command.params:
            yield "\n| Option | Default | Meaning |\n|---|---|---|"
        for option in command.params:
            names = ", ".join(f"`{name}`" for name in (*option.opts, *option.secondary_opts))
            default = "required" if option.required else shown(option.default)
            meaning = explained(option.help, option.type_descriptor.annotation)
            yield f"| {names} | {default} | {meaning} |"


def page() -> str:
    head = "# Reference\n\nGenerated from the code by `docs/reference.py`.\n"
    return "\n".join([head, *settings(), "\n## Commands", *commands(get_command(app))])


if __name__ == "__main__":
    print(page())
