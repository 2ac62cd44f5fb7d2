import pytest


@pytest.fixture
def gm(gm):
    """Mira has Corpus 14 (+2), Vitality 14, 12 slots and a Ceiling of 4. Bo has no modifiers: 12, 10 and 2."""
    gm.play("""
        init Test --game forest
        add Mira corpus=14 anima=10 spiritus=10
        add Bo corpus=10 anima=10 spiritus=10
    """)
    return gm


@pytest.fixture
def rolled(gm):
    """Plays a line, and gives its roll's total, target and success."""

    def rolled(line):
        reply = gm.play(line)
        return reply["total"], reply["target"], reply["success"]

    return rolled
