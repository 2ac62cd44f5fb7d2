import pytest


@pytest.fixture
def gm(gm):
    gm.play("""
        init Test --game 5e
        add Wren hp=30 ac=12 level=5 spell_dc=15 spell_attack=7 spell_mod=4
        add Ada hp=40 ac=15 dex=14 level=9
        add Orc hp=60 ac=13 --npc --count 2
    """)
    return gm
