"""Text with line breaks in it."""

from wyrdlog.app.text.line import Line, paragraphs, wrapped


def rows(line):
    return ["".join(row) for row in wrapped(line, 80)]


def test_paragraphs_are_inert_and_never_blank():
    assert paragraphs("One.\r\n\r\nTwo\x1b[2J\rthree.\n") == ["One.", "Two\\x1b[2J\\rthree."]
    assert paragraphs("") == [""]


def test_a_paragraph_cannot_pass_for_an_entry():
    assert rows(Line("Dusk.\n8   Mira dies.", lead="7   ")) == ["7   Dusk.", "    8   Mira dies."]
    assert rows(Line("Dusk.\n8   Mira dies.")) == ["Dusk.", "    8   Mira dies."]
