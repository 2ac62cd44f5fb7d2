import json

import pytest


@pytest.fixture
def party(gm):
    gm.play("""
        init Ashes --game freeform
        add Mira hp=10
        add Bo hp=10
    """)
    return gm


@pytest.fixture
def saved(tmp_path):
    """Saves a file, and gives the line that imports it."""

    def saved(content, name="rolls.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return f'import "{tmp_path / name}"'

    return saved


@pytest.fixture
def importing(party, saved):
    """Saves a character, and gives the line that imports them into a campaign of another game."""
    return lambda character: saved(json.dumps(character), "character.json")
