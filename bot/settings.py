"""Settings, from `INCHARACTER_*` variables or a `.env` file in the working folder."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from agent.dialogue import Mode, System
from agent.sizes import Size
from agent.speech import SHIPPED_TRANSCRIBER
from bot.errors import OperatorError
from bot.timezones import zone_named

if TYPE_CHECKING:
    from agent.loading import Sources

PREFIX = "INCHARACTER_"
TELEGRAM_API = HttpUrl("https://api.telegram.org")
_AnyCase = BeforeValidator(lambda value: value.strip().lower())


class Address(NamedTuple):
    host: str
    port: int


def _address(value: object) -> object:
    """A port alone is on loopback."""
    if not isinstance(value, str):
        return value
    host, _, port = value.strip().rpartition(":")
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise ValueError("write it as HOST:PORT, or as a port alone")
    return Address(host.strip("[]") or "127.0.0.1", int(port))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        use_attribute_docstrings=True,
    )

    token: SecretStr | None = None
    """The bot's token, from @BotFather."""
    admins: Annotated[frozenset[int], NoDecode] = frozenset()
    """The admins' numeric Telegram ids, with commas or spaces between them."""
    allowlist: bool = False
    """Whether only those let in with /allow may chat, until an admin sends /allowlist."""
    messages_per_hour: int = Field(default=1000, ge=0)
    """How much one person may send in an hour. 0 is no limit; admins have none."""
    telegram_api: HttpUrl = TELEGRAM_API
    """The base URL of a Bot API server."""
    telegram_files: Path | None = None
    """The working folder (`--dir`) of a Bot API server of your own, as this machine sees it."""
    telegram_seconds: float = Field(default=30, gt=0)
    """How long to wait for that server to take a message."""
    sends_per_second: int = Field(default=30, ge=0)
    """Messages a second to all chats together. 0 lifts this and the rates for each chat."""
    webhook_url: HttpUrl | None = None
    """The address to which Telegram brings updates. By default, the bot polls for them."""
    webhook_listen: Annotated[Address, NoDecode, BeforeValidator(_address)] = Address(
        "127.0.0.1", 8080
    )
    """Where the webhook takes plain HTTP from your proxy, as `HOST:PORT`."""
    webhook_secret: SecretStr | None = None
    """What Telegram must show to the webhook. By default, one derived from the token."""
    monitor_listen: Annotated[Address | None, NoDecode, BeforeValidator(_address)] = None
    """Where to serve `/health` and `/metrics`, as `HOST:PORT`. By default, nowhere."""

    home: Path = Field(default_factory=lambda: user_data_path("incharacter", appauthor=False))
    """Where data is kept. By default, the platform's data folder."""
    database_url: SecretStr | None = None
    """A Postgres server with pgvector, as `postgresql://…`. By default, an embedded one."""

    size: Annotated[Size, _AnyCase] = Size.AUTO
    """Which shipped generator to use. `auto` takes the large one where memory and disk allow."""
    generator: str | None = None
    """A folder or Hugging Face name to use in place of the shipped generator."""
    encoder: str | None = None
    """The same for the retriever."""
    checker: str | None = None
    """The same for the contradiction filter."""
    transcriber: str = SHIPPED_TRANSCRIBER
    """The Whisper model for voice messages, as a folder or Hugging Face name, or `off`."""
    safeguards: str | None = None
    """The same for the safeguards' classifier."""
    torch: bool = False
    """Whether a CPU runs the models in torch, unrounded and slower, and not in 8 bits."""
    generator_url: str | None = None
    """An OpenAI-compatible server to generate with."""
    generator_model: str | None = None
    """The model to ask that server for."""
    generator_key: SecretStr | None = None
    """That server's API key."""

    mode: Annotated[Mode, _AnyCase] = Mode.HYBRID
    """How facts are made up, until an admin sends /mode."""
    system: Annotated[System, _AnyCase] = System.RETRIEVE_REFINE_KG
    """Which of the five systems answers."""
    timezone: str | None = None
    """The time zone of those who set none, such as `Europe/Berlin`. By default, the machine's."""
    reply_buttons: bool = True
    """Whether replies have 👍, 👎 and retry buttons under them."""
    crisis_help_en: str = ""
    """Where someone who writes of self-harm can find help. By default, findahelpline.com."""
    crisis_help_ru: str = ""
    """The same in Russian. If only one of the two is set, it serves both."""
    turns_at_once: int = Field(default=16, ge=1, le=256)
    """How many conversations one process answers at the same time."""
    turn_seconds: float = Field(default=600, gt=0)
    """How long the models may take over a turn, which shares the processor with the others."""
    queue_limit: int = Field(default=5000, ge=1)
    """How many messages may wait before new ones are turned away."""
    retention_days: float | None = Field(default=None, gt=0, le=36500)
    """Days after which messages are deleted. By default they are kept."""
    reindex_minutes: float = Field(default=15, gt=0)
    """Minutes between runs of the job that re-embeds, tidies facts and rebuilds indexes."""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _AnyCase] = "info"
    """At `debug`, errors are logged in full, and so can quote messages."""

    @field_validator("admins", mode="before")
    @classmethod
    def _split_ids(cls, value: object) -> object:
        return re.findall(r"[^\s,;\[\]\"']+", value) if isinstance(value, str) else value

    @field_validator("webhook_secret")
    @classmethod
    def _fit_for_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", reveal(secret) or ""):
            raise ValueError("Telegram allows up to 256 letters, digits, _ and -")
        return secret

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name and not zone_named(name):
            raise ValueError("write it as Europe/Berlin or UTC+3")
        return name

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @property
    def sources(self) -> "Sources":
        """Where the models come from."""
        from agent.loading import Sources

        return Sources(
            generator=self.generator,
            encoder=self.encoder,
            checker=self.checker,
            generator_url=self.generator_url,
            generator_model=self.generator_model,
            generator_key=reveal(self.generator_key),
            torch=self.torch,
            size=self.size,
            size_record=self.home / "generator-size",
        )


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value().strip() if secret else None


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = {f"{PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()}
        raise OperatorError("; ".join(sorted(problems)) + ".") from None
    except UnicodeDecodeError:
        raise OperatorError("The .env file isn't UTF-8 text. Save it as UTF-8.") from None
