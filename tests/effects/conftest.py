import pytest


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Cora hp=20\nadd Ada hp=20 dex=14\nadd Orc hp=60 ac=15 --npc")
    return gm


@pytest.fixture
def forest(gm):
    gm.play("""init Test
        add Mira corpus=14 anima=10 spiritus=12 vitality=5
        add Wolf corpus=10 anima=10 spiritus=10 --npc""")
    return gm
