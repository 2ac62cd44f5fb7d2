"""Now part of `run.py`."""

import sys

from wyrdlog.app.verbs import run

sys.modules[__name__] = run
