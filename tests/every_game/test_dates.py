"""A date finds its entry though some were stamped by a wrong clock."""

from datetime import datetime

import pytest

from wyrdlog.ledger.store import Store

DAYS = [f"2020-05-{day:02}T12:00" for day in range(1, 10)]
WRONG = ["2001-01-01T12:00", "2021-01-01T12:00", "2999-01-01T12:00"]


@pytest.fixture
def stamped(gm, monkeypatch):
    """Entry N is given the Nth of these local times, and leaves the clock at N - 1 minutes."""

    def stamped(times):
        class Clock(datetime):
            @classmethod
            def now(cls, zone):
                return datetime.fromisoformat(time).astimezone(zone)

        monkeypatch.setattr("wyrdlog.rules.campaign.datetime", Clock)
        with gm.client.all_or_nothing():
            for number, time in enumerate(times):  # noqa: B007 - the clock reads it
                gm.reply("wait 1 minute" if number else "init Test")

    return stamped


def entry_at(gm, moment):
    [clock] = {gm.play(f"show --at {moment} {option}")["clock"] for option in ("", "--as-recorded")}
    return clock // 60 + 1


@pytest.mark.parametrize("wrong", WRONG)
@pytest.mark.parametrize("place", range(len(DAYS)))
def test_one_wrong_stamp_moves_no_other_entry(gm, stamped, wrong, place):
    stamped([*DAYS[:place], wrong, *DAYS[place + 1 :], "2020-06-01T12:00", "2020-06-02T12:00"])
    for number, day in enumerate(DAYS, 1):
        if number != place + 1:
            is_followed_by_an_earlier = number == place and wrong < day
            assert entry_at(gm, day[:10]) == number + is_followed_by_an_earlier


@pytest.mark.parametrize("wrong", WRONG)
def test_a_long_evening_on_a_wrong_clock_outvotes_no_other_days(gm, stamped, wrong):
    stamped([*DAYS[:5], *[wrong] * 60, *DAYS[5:], "2020-06-01T12:00"])
    assert [entry_at(gm, DAYS[day][:10]) for day in (0, 3, 5, 8)] == [1, 4, 66, 69]
    told = gm.play("replay --from 2020-05-02 --to 2020-05-03")["entries"]
    assert [entry["entry"] for entry in told] == [2, 3]


def test_a_clock_put_back_an_hour(gm, stamped):
    times = ["19:00", "19:40", "20:10", "20:20", "20:30", "19:35", "19:45", "20:15", "20:40", "20:50", "21:00", "21:30"]
    stamped([f"2020-05-01T{time}" for time in times])
    assert [entry_at(gm, f"2020-05-01T{time}") for time in ("19:20", "20:35", "20:55", "23:00")] == [1, 8, 10, 12]


def test_a_date_reads_only_the_stamps_since_its_last_snapshot(gm, stamped, short_pages, monkeypatch):
    stamped([day for day in DAYS for _ in range(10)])
    assert entry_at(gm, "2020-05-04") == 40
    read, stamps = [], Store.stamps
    monkeypatch.setattr(Store, "stamps", lambda store, *span: read.append(span) or stamps(store, *span))
    assert (entry_at(gm, "2020-05-06"), set(read)) == (60, {(81, 90)})
    gm.play("undo 50")
    assert [gm.play(f"show --at 2020-05-06 {option}")["clock"] // 60 for option in ("", "--as-recorded")] == [58, 59]
