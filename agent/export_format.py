"""What the code that writes an export and the code that reads one must agree on."""

import re

SCHEMA_VERSION = 1
"""It goes up when a field is removed or changes its meaning."""
WITHHELD, FORWARDED = "[withheld]", "[forwarded]"
"""What stands in for a text that may not be exported."""
LONGEST_DIALOGUE = 50
"""The most exchanges in one dialogue."""
VOICE = ("style", "scenario")
"""The fields of a persona that open a system message, as `field: value` lines."""

TOLOKA_COLUMNS = ("persona_1_profile", "persona_2_profile", "dialogue")
TOLOKA_RATED_DOWN = "<!-- rated down -->"
PARLAI_PERSONA = "your persona: "

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_JOINER = "\u2060"
_WITHIN_AN_ESCAPE = r"(?<=\\){0}(?=[nt])|(?<=__){0}(?=PIPE)"


def to_cell(text: str) -> str:
    """Puts an apostrophe before a text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def to_parlai(line: str) -> str:
    """Escapes a line. ParlAI can't escape its own escapes, so a word joiner breaks typed ones."""
    return re.sub(_WITHIN_AN_ESCAPE.format(""), _JOINER, line).replace("|", "__PIPE__")


def from_parlai(text: str) -> str:
    text = text.replace("\\n", "\n").replace("\\t", "\t").replace("__PIPE__", "|")
    return re.sub(_WITHIN_AN_ESCAPE.format(_JOINER), "", text)
