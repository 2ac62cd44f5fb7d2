"""Taking times. Jobs that are compared take turns, so that a noisy machine slows them all alike."""

import gc
import subprocess
import sys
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


def process(*command, cwd=None):
    words = list(map(str, command))
    subprocess.run(words, cwd=cwd, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)


def peak_megabytes(*command):
    """Started from a small process, since a child's peak counts that of its parent as it was at the fork."""
    launch = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", launch, *map(str, command)], env=ENVIRONMENT)) / 1024


def figure(job, measured, beside=""):
    """Print one row of the table."""
    print(f"| {job} | {measured} | {beside} |", flush=True)


def by_size(job, times, note=""):
    """A job's time on the smallest campaign, and how many times that on each other. `times` is by size."""
    (size, least), *others = times.items()
    growth = ", ".join(f"{time / least:.2f}x at {size:,}" for size, time in others)
    figure(job, f"{ms(least)} at {size:,}", "; ".join(filter(None, (growth, note))))


def ms(seconds):
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f} ms"
