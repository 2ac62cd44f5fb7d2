"""Work in a forked process. It starts warm, so that its time is spent in wyrdlog and not in imports."""

import multiprocessing
import traceback

FORK = multiprocessing.get_context("fork")
PATIENCE_SECONDS = 600


class Child:
    """Close the parent's tables first: neither store's connection survives a fork."""

    def __init__(self, work, *arguments):
        self.outcome, sending = FORK.Pipe(duplex=False)

        def run():
            try:
                sending.send((work(*arguments), None))
            except BaseException:
                sending.send((None, traceback.format_exc()))

        self.process = FORK.Process(target=run, daemon=True)
        self.process.start()
        sending.close()

    def result(self):
        """What the work returned. If it raised, the test fails with its traceback."""
        assert self.outcome.poll(PATIENCE_SECONDS), "the child hangs"
        value, failure = self.outcome.recv()
        self.process.join()
        assert not failure, failure
        return value

    def kill(self):
        self.process.kill()
        self.process.join()
        if not self.process.exitcode:
            self.result()
