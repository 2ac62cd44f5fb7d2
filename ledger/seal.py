"""A seal: the start of a hash as words, which a person can say aloud or write in a notebook.

Each word is one byte. People keep these for years, so the list and its order never change.
"""

LENGTH = 6
SHORTEST = 4

_WORDS = """
    acorn adder amber anchor angel anvil apple arrow ash attic autumn axe badger banner barley barrel
    basket beacon beetle bell birch bishop blade boat bone book boot bottle bramble brass bridge bronze
    broom bucket butter cabin camel candle canyon castle cavern cedar cellar chain chalk chapel cherry chimney
    cider cinder clay cliff cloak cloud clover cobweb comet copper coral cradle crow crown crystal dagger
    daisy dawn desert diamond dolphin donkey dragon dream drum dusk eagle echo elbow elf emerald engine
    fable falcon feather fern ferry fiddle flame flint flute forest fossil fountain fox frost galley garden
    garlic gate ghost giant ginger glass glove goblin gold goose granite gravel griffin hammer harp harvest
    hawk hazel hedge helmet hermit heron hill honey hood horn hound hunter ice ink iron island
    ivory ivy jackal jade jester jewel jungle kettle king kitten ladder lake lantern lark leather lemon
    lily linen lion lizard lobster magpie mango maple marble market mask meadow mirror monk moon moss
    mountain mule needle nest noble north nutmeg oak ocean olive onion orchard otter owl oyster paddle
    palace parrot pearl pebble pepper pilgrim pine pirate planet plum pocket pony poppy potion puzzle quartz
    queen quill rabbit raven ribbon riddle river robin rope ruby saddle sailor salt sand scarf scroll
    serpent shadow shield silk silver skull smoke snow sparrow spear spider spring squire star stone storm
    sugar summer swan sword temple thistle thorn thunder tiger timber toad torch tower troll trumpet tulip
    tunnel turnip valley velvet village violet wagon walnut wand weasel wheat willow winter wizard wolf zebra
"""
WORDS = _WORDS.split()


def of(digest: bytes) -> str:
    """The seal of a hash, such as `otter-lantern-frost-anvil-plum-heron`."""
    return "-".join(WORDS[byte] for byte in digest[:LENGTH])


def in_hex(words: list[str]) -> str:
    """The start of the hash that a seal's words stand for."""
    return bytes(map(WORDS.index, words)).hex()
