"""The parts of the benchmark that can be run alone. The command line imports only this."""

from enum import StrEnum


class Part(StrEnum):
    COPIES = "copies"
    START = "start"
    JOB = "job"
    TELEGRAM = "telegram"
