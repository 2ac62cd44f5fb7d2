"""Audits: which entries a death came of, and how likely it was. There is no second copy of any rule here.

An audit takes the entries that led up to a death, its *steps*, and decides their commands again in *worlds*: the table
as it might have been. It asks two questions. Would the victim have lived without this step, with every other die as
it fell? And what was the chance of the death just before each step, with every die rolled afresh? The second is found
by trying every way that the dice can fall. That is possible only because worlds are merged when they agree on all that
later steps read, and the sheets themselves record what that is. If there are still too many worlds, it is estimated.

Read the files in this order:

    audit.py            asks both questions
    roles.py            what part each step played
    steps.py            a step, a world, and playing the one in the other
    counterfactuals.py  the first question
    death_odds.py       the second question, over all the steps
    unaided.py          follows on a victim who is still dying after the last
    outcomes.py         the chance of each world that can come of one step
    branching.py        dice that fall every way
    facts.py            the table as a set of facts, and sheets that record which of them are read
    groups.py           keeps the dice of a whole party from multiplying, as in `save party`
    pauses.py           keeps the lines of an action from multiplying, as in `use multiattack`
"""
