import pytest

from bot.errors import OperatorError
from bot.settings import Settings, read_settings


@pytest.mark.parametrize("written", ["1,22", "1, 22", "1 22", "[1, 22]", "1;22;"])
def test_admins_may_be_listed_in_any_usual_way(monkeypatch, written):
    monkeypatch.setenv("INCHARACTER_ADMINS", written)
    assert read_settings().admins == {1, 22}


def test_a_bad_value_is_named_in_one_line(monkeypatch):
    monkeypatch.setenv("INCHARACTER_ADMINS", "@someone")
    with pytest.raises(OperatorError, match=r"^INCHARACTER_ADMINS: .*integer.*$"):
        read_settings()


def test_an_env_file_from_windows_is_read(tmp_path):
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfINCHARACTER_MODE=GMK\r\nOTHER=1\r\n")
    assert Settings(_env_file=tmp_path / ".env").mode == "gmk"
