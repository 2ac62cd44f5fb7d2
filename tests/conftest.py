import os
import shutil
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.gm", *(f"tests.history.oracle{part}" for part in ("", "_holds", "_copies")))

from tests import postgres  # noqa: E402
from tests.gm import GM  # noqa: E402
from tests.history import oracle_copies  # noqa: E402
from wyrdlog import migrations  # noqa: E402
from wyrdlog.projections import history  # noqa: E402
from wyrdlog.rules import campaign, live_dice  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def need(is_there, what):
    """CI must have it. Elsewhere, the test is skipped with the reason."""
    if not is_there:
        (pytest.fail if os.environ.get("WYRDLOG_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture
def seat():
    """Seats a GM at a ledger, and closes their table afterwards."""
    seated = []

    def seat(address, **options):
        seated.append(GM(address, **options))
        return seated[-1]

    yield seat
    for gm in seated:
        gm.client.close()


@pytest.fixture
def gm(seat, tmp_path):
    """A GM with no campaign yet, and a SQLite ledger to come."""
    return seat(tmp_path / "campaign.wyrd")


@pytest.fixture(scope="session")
def postgres_server():
    need(postgres.binaries() and find_spec("psycopg"), "PostgreSQL's initdb and the `postgres` extra")
    server = postgres.Server()
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, tmp_path):
    """Where a new ledger can go, on each kind of store."""
    if request.param == "sqlite":
        return str(tmp_path / "campaign.wyrd")
    return request.getfixturevalue("postgres_server").new_database()


@pytest.fixture
def any_gm(seat, address):
    """`gm`, on each kind of store."""
    return seat(address)


@pytest.fixture
def seeded(monkeypatch):
    """Call it with a seed: the program's own dice then come from the generator that it returns."""

    def seeded(seed):
        random = Random(seed)
        monkeypatch.setattr(live_dice, "SystemRandom", lambda: random)
        return random

    return seeded


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Call it with the body of a second revision, to become the release that ships it."""

    def release(body):
        scripts = shutil.copytree(migrations.SCRIPTS, tmp_path / "scripts")
        (scripts / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'next', '{migrations.REVISIONS[-1]}'\n"
            f"def upgrade():\n    {body}\n"
        )
        monkeypatch.setattr(migrations, "SCRIPTS", scripts)
        monkeypatch.setattr(migrations, "REVISIONS", (*migrations.REVISIONS, "next"))

    return release


@pytest.fixture
def short_pages(monkeypatch):
    """A snapshot every four entries, so that a short campaign crosses many."""
    monkeypatch.setattr(history, "PAGE", 4)


@pytest.fixture
def against_the_oracle(seeded, short_pages, monkeypatch, tmp_path_factory):
    """Call it to play one seeded campaign. Each write is a second after the last, so that merges replay too."""
    times = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second) for second in count())
    monkeypatch.setattr(campaign, "datetime", SimpleNamespace(now=lambda zone: next(times)))

    def run(gm, seed, opening, lines_of_play, lines_before=0):
        random, folder = seeded(seed), tmp_path_factory.mktemp("copies")
        counts = oracle_copies.run(gm, random, opening, lines_of_play(random), folder, lines_before)
        print(dict(counts))  # a long run is added up from these, with -s
        return counts

    return run
