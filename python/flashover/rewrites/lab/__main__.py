"""Answers the requests of child.py: python -m flashover.rewrites.lab SCRATCH GIGABYTES JAR..."""

import json
import os
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flashover import pipes
from flashover.insight.native import InsightError
from flashover.rewrites.folder import Rewrite
from flashover.rewrites.lab import checking, inputs, originals, surveying, timing
from flashover.rewrites.lab.bench import Bench, cause_of

_VERBS: dict[str, Callable[..., Any]] = {
    "survey": surveying.survey,
    "identify": originals.identify,
    "count": inputs.count,
    "verify": checking.verify,
    "time": timing.measure,
}


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os.killpg(0, signal.SIGKILL)


def main(scratch: str, gigabytes: str, *jars: str) -> None:
    requests, answers = pipes.open_pipes()
    for limit, most in ((resource.RLIMIT_DATA, int(gigabytes) << 30), (resource.RLIMIT_CORE, 0)):
        resource.setrlimit(limit, (most, most))
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()

    def say(kind: str, text: str) -> None:
        pipes.write(answers, [kind.encode(), text.encode(errors="replace")])

    bench = Bench(Path(scratch), jars, lambda text: say("doing", text))
    while message := pipes.read(requests):
        request = json.loads(message[1])
        if "rewrite" in request:
            request["rewrite"] = Rewrite(**request["rewrite"])
        try:
            say("done", json.dumps(_VERBS[message[0].decode()](bench, **request)))
        except Exception as error:
            traceback.print_exc()
            if not bench.is_alive():
                return
            say("refused", str(error) if isinstance(error, InsightError) else cause_of(error))
        bench.clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
