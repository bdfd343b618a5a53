from memory import trace as module
from memory.trace import AddedFact, KnownFact, Record, RejectedDraft, Trace, UsedFact, Words, marks

TRACE = Trace(
    used=[UsedFact(id=1, kind="canon", text="used", score=9)],
    added=[AddedFact(kind="user", text="new", replaces=[KnownFact(id=2, kind="user", text="old")])],
    rejected=[RejectedDraft(text="draft", against="used", score=0.9)],
    avoided=["earlier"],
    models={"generator": "small"},
)


def test_every_text_field_is_marked_or_known_to_hold_nobodys_words():
    records = [it for it in vars(module).values() if isinstance(it, type(Record))]
    unmarked = {
        name
        for record in records
        if issubclass(record, Record)
        for name, field in record.model_fields.items()
        if "str" in str(field.annotation) and name not in marks(record)
    }
    names = {"kind", "safeguard", "arm", "medium", "cue", "reminders", "models", "timings"}
    assert unmarked == names


def test_marked_text_is_found_and_rewritten_at_any_depth():
    shouted = TRACE.rewritten(lambda quote: quote.text.upper())
    assert [it.text for it in shouted.quotes()] == [
        "USED",
        "NEW",
        "OLD",
        "DRAFT",
        "USED",
        "EARLIER",
    ]
    assert shouted.rewritten(lambda quote: quote.text.lower()) == TRACE


def test_only_the_entry_that_holds_unwanted_text_is_dropped():
    rest = TRACE.without(lambda quote: quote.fact_id == 2 or quote.words is Words.DRAFT)
    assert [it.text for it in rest.quotes()] == ["used", "new", "earlier"]
