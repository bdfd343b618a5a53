import pytest

from bot.research.export.names import Names
from memory.tables.chats import Person
from tests.timing import costs_under

mask = Names([Person(id=5_123_456_789, name="Ann Email")])


@pytest.mark.parametrize(
    "address",
    [
        "ann.lee+bots@mail.example.co.uk",
        "O'Neil_99@EXAMPLE.COM",
        "анна@пример.рф",
        "ann (at) example [dot] org",
    ],
)
def test_an_email_address_is_masked_whole(address):
    assert mask(f"Write to <{address}>, or {address}.") == "Write to <[email]>, or [email]."


@pytest.mark.parametrize(
    "number",
    [
        *("+44 7700 900123", "07700 900123", "020 7946 0958", "+1 (202) 555-0143", "555-0143"),
        *("(202) 555-0143", "202.555.0143", "2025550143", "1-800-555-0100", "+1 555 0100"),
        *("+7 900 000-11-22", "8 (900) 000-11-22", "89000001122", "123-45-67", "0049 30 1234567"),
        *("06 39 98 12 34", "+8613800138000", "0491 570 156", "+999 123 456 789", "612 345 000"),
        "２０２５５５０１４３",
    ],
)
def test_a_phone_number_is_masked_with_or_without_its_country(number):
    assert mask(f"Call {number}, or {number}.") == "Call [phone], or [phone]."
    assert mask(f"тел.{number}") == "тел.[phone]"
    assert mask(f"wa.me/{number} 24 hours").startswith("wa.me/[phone]")


@pytest.mark.parametrize(
    "text",
    [
        "Born 1990-03-14, or 14.03.1990, or 3/14/1990 at 10:30.",
        "From 1939-1945 (1939–1945), on 2026-01-31 18:00.",
        "It costs 1,250,000 or 1 500 000 or 2000000 or 12345.67; pi is 3.14159265.",
        "I am 34, in flat 12, code 123456. Meet me@5.30.",
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text


def test_an_id_is_a_name_and_an_address_leaves_the_text_around_it():
    assert mask("id 5123456789") == "id [name]"
    assert mask("我的邮箱是a@example.cn谢谢") == "我的邮箱是[email]谢谢"


@pytest.mark.parametrize("text", ["a" * 4095 + "@", "a@" + "b." * 2047, "1 " * 2048, "1-2." * 1024])
def test_no_message_is_slow_to_mask(text):
    with costs_under(1):
        mask(text)
