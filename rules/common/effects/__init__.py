"""What lasts, in every game: a name on a sheet, with changes, a source, and ways to end.

    effect Ada Bless attack+=1d4 --from Cora --concentration --for 1 minute
               title  a change    its source  two ways to end

A blessing, cover and a Fate advantage are effects proper. A condition and a concentration are their game's own, but
they end in the same ways, by the same code. A game says what an effect can do in it with `Mechanics.effects`.

Read the files in this order:

    command.py    the verb `effect`
    modifiers.py  reads each CHANGE, or refuses it
    terms.py      the options that say how something ends, which `afflict` and `concentrate` share
    rolls.py      `Bearing`: what bears on one roll. Every rule that rolls asks it
    shifts.py     moves a sheet's numbers for as long as an effect lasts
    endings.py    ends one, and whatever rested on someone who can keep it up no longer
    countdowns.py runs them down, as time, turns, counts and scenes pass
    text.py       an effect in words
"""
