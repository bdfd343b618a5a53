async def test_personas_are_imported_shown_and_exported(commands, database, tmp_path):
    async def persona(*arguments):
        return await commands.run("persona", *arguments, DATABASE_URL=database.url)

    (tmp_path / "Вера.txt").write_bytes("\ufeffage: 30\r\n\r\n- Я работаю врачом.\r\n".encode())
    (tmp_path / "Ivy.txt").write_text("I ski.")
    (tmp_path / "broken.json").write_text('{"name": ')
    status, _, error = await persona("import", "Ivy.txt", "broken.json")
    assert status == 1
    assert error.startswith("incharacter: broken.json:")
    assert "Imported Вера. Facts: 2." in (await persona("import", "Вера.txt"))[1]
    listed = (await persona("list"))[1]
    assert "2  ru  Вера" in listed
    assert "Ivy" not in listed
    assert (await persona("show", "вера"))[1].endswith("1. age: 30\n2. Я работаю врачом.\n")
    assert (await persona("export", "Вера"))[1] == "language: ru\nage: 30\n\nЯ работаю врачом.\n"
