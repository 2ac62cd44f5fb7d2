"""What someone can do, in every game. An action is a name, a cost, and some ordinary lines without their names.

    learn Wren Bind --costs slot2 "save wis --vs 15" "then afflict restrained --for 1 minute --concentration"
    use Wren Bind Thug1,Thug2

A saved attack is an action with one line, and a game's book is actions too. A sheet keeps the lines as words.
`app/parsing/actions/` reads them at each `use`, and the entry stores the commands that they came to. So learning
an action again, or a new release of a book, changes no old entry.

Read the files in this order:

    use.py       the verb `use`, which `react` puts into the past
    steps.py     a line as it is stored, and whom each one reaches
    costs.py     paying a count or an item
    learning.py  the verbs `learn` and `arm`
"""
