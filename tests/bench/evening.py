"""One evening that uses every verb of play, reading and correction, and leaves the campaign as it found it.

`{back}` is the entry three before the latest, and `{middle}` one half way through the campaign.
"""

EVENING = """
session start
rule immobile=when-full
add Ida corpus=14 anima=10 spiritus=12 armour=1
add Rat corpus=8 anima=8 spiritus=8 --minion
add Ash corpus=9 anima=9 spiritus=9 --game escape
add Vex --game aetherfall
add Yew --game fate
add Una hp=20 ac=14 level=3 --game 5e
scenario
scene
give Ida pavise --shield tower
give Ida rope
wear Ida rope
drop Ida rope
hit Ida 1 --absorb
repair Ida pavise
roll 2d6+1 --for Ida
check Ida anima
save Ida corpus
attack Rat Ida --damage 1d4
arm Rat bite 1
summon Rat
bestiary
fight start Rat1,Ash
reveal Rat1
effect Ash Cover attacked=minor-disadvantage --for 1 round
attack Ash
fight place Ash --after Rat1
next
next
learn Una Mend "heal 1d4"
use Una Mend
hit Una 1 --from Rat1
react Una shield
kill Rat1 --cause trap
fight end
gain Ida gold 3
spend Ida gold 2
pool Ida luck 2
trace gold Ida
add Purse --bare
gain Ida,Purse gold 5 --split
retire Purse
away Yew
back Yew
agenda
search zeppelin chapel
hit Ida 1d6 --from thorns
undo
redo
show Ida
show
show Mira --at {middle}
log
log Mira
log --grep zeppelin
replay --from {back}
heal Ida 2
afflict Ida poisoned
cure Ida poisoned
afflict Ida bleeding
aid Ida first-aid --healer Ash --dice 20
fatigue Ida
deprive Ida food
provide Ida
wait 1 hour
rest full
mark Ida vow Home
lock Ash corpus
drain Vex 1d6
temp Una 3
resist Una fire
concentrate Una Haste
wither Una 20
revive Una
aspect Yew Proud
check Yew
invoke Yew Proud
compel Yew Proud
concede Yew
consequence Yew mild Winded
treat Yew mild --self
milestone minor
adjust Ida doom=7
hit Ida 2d6 --dice 3,3
note "The ferry is gone"
note "It rains"
note "A crow calls"
dispute {back} --why cover
disputes
uphold {disputed}
disputes --all
amend {disputed} --bypass
insert {disputed} "hit Ida 1"
undo {disputed}
redo {disputed}
undo {disputed} --until {disputed}
lift {head}
redo {disputed}
hit Ida 30 --from troll --dice 2
audit Ida
recurse Ida --now --dice 20
echo Ida vitality
kill Rat --cause trap
stats
retire Ida,Rat,Ash,Vex,Yew,Una
session end
""".strip().splitlines()

READS = ("show", "log", "replay", "disputes", "audit", "stats", "bestiary", "agenda", "search", "trace")
CORRECTIONS = ("undo", "redo", "amend", "insert", "lift")
OWN_ROWS = ("effect", "fight place", "reveal", "learn", "use", "react", "trace", "disputes --all")


def label(line):
    verb, *rest = line.split()
    if verb in ("undo", "redo"):
        verb = f"{verb} N" if rest else verb
    return " ".join([verb, *(word for word in rest if word in ("place", "--at", "--all", "--grep", "--until"))])


def lines(head):
    """The evening's lines, given a function that tells the campaign's latest entry."""
    disputed = 0
    for line in EVENING:
        back = head() - 3
        disputed = back if line.startswith("dispute ") else disputed
        yield line.format(head=head(), back=back, middle=head() // 2, disputed=disputed)
