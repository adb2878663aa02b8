def test_ask_points_to_a_note_only_when_no_page_answers(desk, cli):
    desk.write("Fruit.md", "A nectarine is a smooth peach.\n")
    said = cli("memory", "ask", "what is a nectarine?", "--json").json
    assert said["matches"] == []
    assert [(lead["kind"], lead["file"]) for lead in said["elsewhere"]] == [("note", "Fruit.md")]
    assert "Fruit.md:1" in cli("memory", "ask", "nectarine").out
    assert cli("memory", "ask", "tomatoes", "--json").json["elsewhere"] == []
    cli("memory", "ingest", "Fruit.md", "--class", "work_notes")
    said = cli("memory", "ask", "nectarine", "--json").json
    assert (len(said["matches"]), said["elsewhere"]) == (1, [])
