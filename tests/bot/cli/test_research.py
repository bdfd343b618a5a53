import json

from agent.corpora import read_dialogues


async def test_the_operator_s_chats_are_exported_without_loading_a_model(
    commands, database, tmp_path, monkeypatch
):
    commands.settings["DATABASE_URL"] = database.url
    await commands.run("chat", "--jsonl", typed="Привет\n", SYSTEM="Plain")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    status, out, err = await commands.run("export", scripted=False)
    turn = json.loads(out)
    assert (status, turn["message"], turn["chat"]) == (0, "Привет", "terminal")
    assert turn["system"] == "plain"
    assert "Conversations left out for lack of consent: 0." in err
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "sqlalchemy" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "agent.loading", "aiogram"}

    file = tmp_path / "dialogues.tsv.gz"
    await commands.run("export", "--format", "toloka", "--output", file, scripted=False)
    assert file.stat().st_mode & 0o777 == 0o600
    status, _, err = await commands.run("export", "--persona", "x", "-o", file, scripted=False)
    assert (status, "no persona called x" in err) == (1, True)
    assert read_dialogues(file)[0].utterances[0].text == "Привет"
