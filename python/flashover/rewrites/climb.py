"""Tries candidates for one UDF, rung by rung, until one is right and fast enough.

attempts.json has each candidate before it is judged, so a run resumes where the last one stopped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flashover.insight.native import InsightError, Json
from flashover.insight.progress import warn
from flashover.rewrites import prompts, speed, verify
from flashover.rewrites.acceptance import is_same_original, lapse
from flashover.rewrites.child import Lab
from flashover.rewrites.folder import ACCEPTANCE, ATTEMPTS, BASELINE, EXAMPLES, Folder, Rewrite
from flashover.rewrites.models import Model
from flashover.rewrites.porting import ported
from flashover.rewrites.scaffold import write_diff

_RUNGS, _TRIES_ON_A_RUNG = 3, 3
_LONGEST_REPLY, _SHORTEST_REPLY = 8000, 500


@dataclass(frozen=True)
class Terms:
    """attempts, tokens: the most for one UDF, over all runs."""

    model: Model | None
    attempts: int
    tokens: int
    speedup: float
    shares_data: bool


class Climb:
    def __init__(self, lab: Lab, folder: Folder, udf: Json, samples: Sequence[str], terms: Terms):
        self._lab, self._folder, self._udf = lab, folder, udf
        self._samples, self._terms = samples, terms
        self._rewrite = folder.load()
        self._all: list[Json] = (folder.read(ATTEMPTS) or {}).get("attempts", [])
        self._shared: dict[str, str] = {}  # outcomes by source, which no file may hold

    @property
    def _attempts(self) -> list[Json]:
        """Those for the original and the types as they are now."""
        now = {key: value for key, value in self._setting.items() if key != "fingerprints"}
        return [a for a in self._all if is_same_original(a, self._udf) and now.items() <= a.items()]

    @property
    def _setting(self) -> Json:
        names = ("arguments", "returns", "where", "rtol", "atol")
        fields = {name: getattr(self._rewrite, name) for name in names}
        return fields | {"fingerprints": self._udf["fingerprints"]}

    def run(self) -> Json:
        """Leaves the best candidate in the folder, and says how things stand."""
        rewrite, accepted = self._rewrite, self._folder.read(ACCEPTANCE)
        if accepted and not lapse(self._folder, rewrite, self._udf):
            return self._standing("accepted", accepted["baseline"], f"by {accepted['accepted_by']}")
        if given := [*self._folder.examples, *self._samples]:  # before any attempt is spent on them
            self._lab.about(rewrite, "count", paths=given)
        if rewrite.source and rewrite.source not in [a.get("source") for a in self._attempts]:
            self._add(rewrite.kind, rewrite.source, rewrite.written_by, nulls=rewrite.nulls)
        elif not self._attempts and (port := ported(self._udf["source"])):
            self._add("java", port, "a port of evaluateColumnar")
        self._judge_new()
        while not (why := self._why_stop()):
            self._ask()
            self._judge_new()
        return self._finish(why)

    def _add(
        self, kind: str | None, source: str | None, author: str | None, **more: object
    ) -> None:
        rung = prompts.rung_of(kind) if kind else None
        attempt = {"rung": rung, "kind": kind, "source": source, "written_by": author}
        self._all.append(self._setting | attempt | more)
        self._save()

    def _save(self) -> None:
        self._folder.write(ATTEMPTS, {"attempts": self._all})

    @property
    def _asked(self) -> list[Json]:
        return [attempt for attempt in self._attempts if "tokens" in attempt]

    @property
    def _rung(self) -> int:
        """The lowest that has had neither a right candidate nor all its tries."""
        right = [attempt["rung"] for attempt in self._attempts if "baseline" in attempt]
        tried = [attempt["rung"] for attempt in self._asked]
        rungs = range(max(right, default=0) + 1, _RUNGS + 1)
        share = min(_TRIES_ON_A_RUNG, -(-self._terms.attempts // _RUNGS))
        spare = (rung for rung in rungs if tried.count(rung) < share or rung == _RUNGS)
        return next(spare, _RUNGS)

    @property
    def _tokens_left(self) -> int:
        return self._terms.tokens - sum(attempt["tokens"] for attempt in self._asked)

    def _why_stop(self) -> str | None:
        if any(_speedup(attempt) >= self._terms.speedup for attempt in self._attempts):
            return "it is fast enough"
        if not self._terms.model:
            return "write a candidate there, or name a model"
        if len(self._asked) >= self._terms.attempts:
            return "its attempts are spent"
        return "its tokens are spent" if self._room() < _SHORTEST_REPLY else None

    def _conversation(self) -> tuple[str, list[str]]:
        """It holds the last two attempts, which keeps its size steady."""
        wants_examples = not (self._folder.examples or self._samples)
        turns = [prompts.task(self._udf, self._rewrite, wants_examples)]
        for attempt in self._attempts[-2:]:
            turns += [f"```\n{attempt['source']}```" if attempt["source"] else "(no code)"]
            turns += [self._shared.get(attempt["source"]) or attempt["outcome"]]
        return prompts.instructions(self._rung, self._rewrite), turns

    def _room(self) -> int:
        instructions, turns = self._conversation()
        return self._tokens_left - (len(instructions) + sum(map(len, turns))) // 3

    def _ask(self) -> None:
        model, rung = self._terms.model, self._rung
        assert model
        warn(f"{self._udf['id']}: attempt {len(self._asked) + 1}, on rung {rung}")
        reply = model.ask(*self._conversation(), min(self._room(), _LONGEST_REPLY))
        kinds = prompts.kinds_on(rung, self._rewrite)
        kind, source = prompts.candidate_in(reply.text, kinds) or (None, None)
        facts: Json = {"rung": rung, "tokens": reply.tokens}
        if not kind:
            facts["outcome"] = f"The reply had no fenced block tagged {' or '.join(kinds)}."
        self._add(kind, source, f"the model {model.name}", **facts)
        if not self._folder.examples and (rows := prompts.examples_in(reply.text)):
            self._keep_examples(rows)

    def _keep_examples(self, rows: list[str]) -> None:
        self._folder.write_text(EXAMPLES, "".join(f"{row}\n" for row in rows))
        try:
            self._lab.about(self._rewrite, "count", paths=self._folder.examples)
        except InsightError:
            (self._folder.path / EXAMPLES).unlink()

    def _candidate(self, attempt: Json) -> Rewrite:
        names = ("kind", "source", "written_by", "nulls")
        return replace(self._rewrite, **{name: attempt[name] for name in names if name in attempt})

    def _judge_new(self) -> None:
        for attempt in self._attempts:
            if "outcome" not in attempt:
                lines, is_private = self._judge(attempt)
                warn(f"{self._udf['id']}: {' '.join(lines)}")
                attempt["outcome"] = verify.WITHHELD if is_private else "\n".join(lines)
                if self._terms.shares_data:
                    self._shared[attempt["source"]] = "\n".join(lines)
                self._save()

    def _judge(self, attempt: Json) -> tuple[list[str], bool]:
        """What became of it, and whether that may quote the user's data."""
        examples, candidate = self._folder.examples, self._candidate(attempt)
        evidence = verify.verify(self._lab, candidate, examples, self._samples)
        if evidence["verdict"] != "agrees":
            return list(verify.describe(evidence)), evidence.get("is_private", False)
        try:
            timing = speed.measure(self._lab, candidate, evidence, examples, self._samples)
        except InsightError as error:
            return [f"It agrees, but {error}"], evidence["is_private"] and bool(evidence["devices"])
        attempt |= {"evidence": evidence, "baseline": timing}
        wish = [f"It should be {self._terms.speedup}x."] * (_speedup(attempt) < self._terms.speedup)
        return ["It agrees.", *speed.describe(timing), *wish], False

    def _finish(self, why: str) -> Json:
        best = max(self._attempts, key=_speedup, default={})
        if _speedup(best) < speed.LEAST_SPEEDUP:
            state = "not faster" if _speedup(best) else "no rewrite" if best else "scaffolded"
            return self._standing(state, {}, why)
        self._rewrite = self._candidate(best)
        self._folder.save(self._rewrite)
        verify.record(self._folder, best["evidence"])
        self._folder.write(BASELINE, best["baseline"])
        write_diff(self._folder, self._udf, self._rewrite)
        return self._standing("ready for review", best["baseline"], why)

    def _standing(self, state: str, timing: Json, why: str) -> Json:
        found: Json = {"state": state, "why": why, "folder": str(self._folder.path)}
        found |= {"kind": self._rewrite.kind if timing else None}
        spent = {"attempts": len(self._attempts), "tokens": self._terms.tokens - self._tokens_left}
        return found | spent | {"speedups": speed.speedups(timing)}


def _speedup(attempt: Json) -> float:
    return max(speed.speedups(attempt.get("baseline", {})).values(), default=0.0)
