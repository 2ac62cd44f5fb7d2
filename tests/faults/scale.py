"""How hard the fault tests push. WYRDLOG_FULL_FAULTS=1 selects the counts that docs/reliability.md reports."""

import os


def scaled(short, full):
    return full if os.environ.get("WYRDLOG_FULL_FAULTS") else short
