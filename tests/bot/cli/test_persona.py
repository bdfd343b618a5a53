from bot.personas import read_personas
from memory.sheet import Sheet


async def test_personas_are_imported_shown_and_exported(commands, database, tmp_path):
    async def persona(*arguments):
        return await commands.run("persona", *arguments, DATABASE_URL=database.url)

    (tmp_path / "Нина.txt").write_bytes("\ufeffage: 30\r\n\r\n- Я работаю врачом.\r\n".encode())
    (tmp_path / "Ivy.txt").write_text("I ski.")
    (tmp_path / "broken.json").write_text('{"name": ')
    status, _, error = await persona("import", "Ivy.txt", "broken.json")
    assert status == 1
    assert error.startswith("incharacter: broken.json:")
    assert "Imported Нина. Facts: 2." in (await persona("import", "Нина.txt"))[1]
    listed = (await persona("list"))[1]
    assert "2  ru  Нина" in listed
    assert "Ivy" not in listed
    assert (await persona("show", "нина"))[1].endswith("1. age: 30\n2. Я работаю врачом.\n")
    assert (await persona("export", "Нина"))[1] == "language: ru\nage: 30\n\nЯ работаю врачом.\n"


async def test_lore_joins_a_persona_and_the_output_s_suffix_picks_a_card(
    commands, database, tmp_path
):
    async def persona(*arguments):
        return await commands.run("persona", *arguments, DATABASE_URL=database.url)

    (tmp_path / "Ivy.txt").write_text("style: Dry.\nI ski.")
    (tmp_path / "world.json").write_text('{"entries": [{"content": "The mill burned down."}]}')
    await persona("import", "--name", "Ivy", "world.json", "Ivy.txt")
    await persona("export", "Ivy", "--output", "ivy.png")
    [sheet] = read_personas("ivy.png", (tmp_path / "ivy.png").read_bytes()).sheets
    assert sheet == Sheet("Ivy", facts=["I ski.", "The mill burned down."], style="Dry.")


async def test_conflicts_are_listed_at_import_or_for_a_large_file_on_request(
    commands, database, tmp_path
):
    async def persona(*arguments):
        return await commands.run("persona", *arguments, DATABASE_URL=database.url)

    facts = "I live in Oslo.\nI live in Rome.\n"
    pair = "• I live in Oslo.\n• I live in Rome."
    (tmp_path / "Ivy.txt").write_text(facts)
    (tmp_path / "Rex.txt").write_text(facts + "".join(f"I have {n}.\n" for n in range(300)))
    assert pair in (await persona("import", "Ivy.txt"))[1]
    assert (await persona("import", "Rex.txt"))[1].endswith("persona check NAME\n")
    status, listed, _ = await persona("check", "Rex")
    assert status == 1
    assert pair in listed


async def test_listing_imports_neither_the_agent_nor_alembic(commands, monkeypatch):
    await commands.run("persona", "list", scripted=False)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    _, out, err = await commands.run("persona", "list", scripted=False)
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "Mara" in out
    assert "memory.stores" in imported
    assert not imported & {"agent.agent", "alembic", "dateparser", "scipy", "torch"}
