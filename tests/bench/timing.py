"""Taking times. Jobs that are compared take turns, so that a noisy machine slows them all alike."""

import gc
import os
import subprocess
from collections import defaultdict
from statistics import median
from time import perf_counter

from tests.gm import clean_environment

# Cold starts are timed as users have them, with bytecode cached.
ENVIRONMENT = {key: value for key, value in clean_environment().items() if key != "PYTHONDONTWRITEBYTECODE"}


class Times(defaultdict):
    def __init__(self):
        super().__init__(list)

    def take(self, name, job, *arguments):
        began = perf_counter()
        result = job(*arguments)
        self[name].append(perf_counter() - began)
        return result

    def __call__(self, name):
        return median(self[name])


def in_turns(jobs, rounds):
    times = Times()
    for _ in range(rounds):
        for name, job in jobs.items():
            gc.collect()
            times.take(name, job)
    return times


def process(*command):
    """Run it to the end, and give its peak memory in MB."""
    child = subprocess.Popen(
        list(map(str, command)), env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"{command} failed")
    return usage.ru_maxrss / 1024


def table(title, headings, rows):
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def ms(seconds):
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f} ms"
