"""The command line. A module holds one group of commands, which import what is heavy themselves."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from bot.errors import EXPLAINED

app = typer.Typer(name="incharacter", no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"incharacter {version('incharacter')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A Telegram persona bot that keeps its story straight."""


# The commands, in the order of --help.


def main() -> None:
    try:
        app(prog_name="incharacter")
    except EXPLAINED as error:
        sys.exit(f"incharacter: {error}")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"incharacter: {error.filename}: {error.strerror}.")
