"""Runs the query files of Spark's own SQL tests with and without Flashover, and compares."""

import argparse
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

import files
import fixtures
import judge
from judge import Verdict

START_SECONDS = 300


def serve(pipe, options, scratch):
    """A worker, in a process group of its own so that its JVM can be ended with it."""
    os.setsid()
    os.chdir(scratch)
    os.environ["PYSPARK_PYTHON"] = sys.executable
    spark = fixtures.start_spark(options.device, scratch)
    with suppress(EOFError, BrokenPipeError):
        while True:
            if isinstance(request := pipe.recv(), files.Case):
                judging = judge.Judge(fixtures.fresh_session(spark, request, options.jar))
                pipe.send(None)
            else:
                pipe.send(judging.verdict(request))


class Worker:
    """One Spark, which is replaced if it hangs or dies."""

    def __init__(self, options):
        self.options, self.process = options, None
        self.lock, self.closed = threading.RLock(), False

    def start(self):
        context = multiprocessing.get_context("spawn")
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.pipe, theirs = context.Pipe()
        arguments = (theirs, self.options, Path(self.scratch.name))
        self.process = context.Process(target=serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def stop(self):
        with self.lock:
            if self.closed:
                raise SystemExit  # ends the thread, with no word of a Spark that was killed
            if self.process:
                with suppress(ProcessLookupError):
                    os.killpg(self.process.pid, signal.SIGKILL)
                self.process.kill()
                self.process.join()
                self.scratch.cleanup()
            self.process = None

    def close(self):
        with self.lock:
            self.stop()
            self.closed = True

    def ask(self, request, seconds):
        with self.lock:
            if not self.process and not self.closed:
                self.start()
        try:
            self.pipe.send(request)
            if not self.pipe.poll(seconds):
                raise TimeoutError(f"no answer in {seconds} seconds")
            return self.pipe.recv()
        except (OSError, EOFError):
            self.stop()
            raise

    def open(self, case, commands):
        try:
            self.ask(case, START_SECONDS)
        except (OSError, EOFError):  # an earlier file may have left what cannot be dropped
            self.ask(case, START_SECONDS)
        for command in commands:
            self.ask(command, self.options.timeout)

    def run(self, case):
        """Yields each statement with its verdict. A new Spark first repeats the commands so far."""
        commands = []
        self.open(case, commands)
        for statement in case.statements:
            try:
                verdict = self.ask(statement, self.options.timeout)
            except (OSError, EOFError) as failure:
                verdict = Verdict(judge.DIFFERENT, detail=f"Spark hung or died: {failure!r}")
                self.open(case, commands)
            if verdict.kind == judge.COMMAND:
                commands.append(statement)
            yield statement, verdict


def work(worker, waiting, verdicts, finished):
    for case in waiting:
        kinds = Counter()
        for statement, verdict in worker.run(case):
            verdicts.append(verdict)
            kinds[verdict.kind] += 1
            if verdict.kind == judge.DIFFERENT or (verdict.detail and worker.options.verbose):
                heading = f"{verdict.kind} in {case.name} {case.settings or ''}"
                print(f"\n{heading}\n{statement}\n{verdict.detail}\n", flush=True)
        finished.append(case)
        print(f"{case.name}: {', '.join(f'{n} {kind}' for kind, n in kinds.items())}", flush=True)


def run_all(cases, options):
    """Gives the cases that were finished, and all verdicts. A signal ends it early."""
    waiting, verdicts, finished = iter(cases), [], []
    workers = [Worker(options) for _ in range(options.jobs)]
    threads = [
        threading.Thread(target=work, args=(worker, waiting, verdicts, finished), daemon=True)
        for worker in workers
    ]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)
    so_far = list(finished), list(verdicts)
    for worker in workers:
        worker.close()
    return so_far


def summarize(cases, finished, verdicts):
    kinds = Counter(verdict.kind for verdict in verdicts)
    compared = [v for v in verdicts if v.kind in (judge.SAME, judge.LAST_BITS, judge.DIFFERENT)]
    ours = [verdict.left for verdict in compared if verdict.left is not None]
    lines = {
        f"files, of {len({case.name for case in cases})}": len({case.name for case in finished}),
        f"runs of a file, one for each choice of its settings, of {len(cases)}": len(finished),
        "commands, which only Spark runs": kinds[judge.COMMAND],
        "queries that Spark rejects before it runs them": kinds[judge.REJECTED],
        "queries that stock Spark does not answer the same twice": kinds[judge.UNSTABLE],
        "queries compared": len(compared),
        "  wholly native, but for reading VALUES": ours.count([]),
        "  partly native": len(ours) - ours.count([]),
        "  different only in the last bits of a double": kinds[judge.LAST_BITS],
        "  DIFFERENT": kinds[judge.DIFFERENT],
    }
    print("", *(f"{count:7} {label}" for label, count in lines.items()), sep="\n")
    left = Counter(name for names in ours for name in names).most_common(20)
    print("Left to Spark:", ", ".join(f"{name} {count}" for name, count in left) or "nothing")
    return not kinds[judge.DIFFERENT] and len(finished) == len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex that picks files by name")
    parser.add_argument(
        "--jar", type=Path, help="spark-sql's tests jar; by default Maven fetches it"
    )
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--jobs", type=int, default=1, help="Sparks at once: a core and 2 GB each")
    parser.add_argument(
        "--shard", default="1/1", metavar="I/N", help="only every Nth run of a file"
    )
    parser.add_argument("--dimensions", type=int, help="at most so many runs of each file")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for one statement")
    parser.add_argument("--verbose", action="store_true", help="also show allowed differences")
    options = parser.parse_args()
    options.jar = (options.jar or files.fetch_jar()).resolve()

    cases = files.read_cases(options.jar, options.pattern, options.dimensions)
    shard, shards = map(int, options.shard.split("/"))
    cases = sorted(cases, key=lambda case: (case.choice, -len(case.statements)))[
        shard - 1 :: shards
    ]
    sys.exit(0 if summarize(cases, *run_all(cases, options)) else 1)


if __name__ == "__main__":
    main()
