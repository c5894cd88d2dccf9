"""Makes up event logs, and runs the command on them."""

import json
import sys

from flashover import cli

SQL = "org.apache.spark.sql.execution.ui.SparkListener"
START = 1_700_000_000_000
ROWS = "number of output rows"


def node(text, *children, name=None, schema=None, metrics=None):
    """`metrics` gives each metric's name a total, which the query's one stage will report."""
    return {
        "nodeName": name or text.split()[0].split("(")[0],
        "simpleString": text,
        "children": list(children),
        "metadata": {"ReadSchema": schema} if schema else {},
        "metrics": [{"name": key, "total": value} for key, value in (metrics or {}).items()],
    }


def scan(schema="struct<line:string>", rows=10**8):
    return node(
        "FileScan parquet [line#1]", name="Scan parquet ", schema=schema, metrics={ROWS: rows}
    )


def numbered(plan, updates):
    metrics = []
    for metric in plan["metrics"]:
        updates.append({"ID": len(updates), "Name": metric["name"], "Update": str(metric["total"])})
        metrics.append({"name": metric["name"], "accumulatorId": len(updates) - 1})
    return plan | {"metrics": metrics, "children": [numbered(c, updates) for c in plan["children"]]}


def events(plan=None, *, name="job", seconds=100, cpu=1.0, input_bytes=2**33, settings=(), more=()):
    """One stage of one task, which is a query's if there is a plan. `cpu` is its busy part."""
    updates, end = [], START + 1000 * seconds
    found = [
        {"Event": "SparkListenerLogStart", "Spark Version": "4.1.2"},
        {"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": dict(settings)},
        {"Event": "SparkListenerApplicationStart", "App Name": name, "Timestamp": START},
        {"Event": "SparkListenerExecutorAdded", "Executor Info": {"Total Cores": 1}},
    ]
    if plan:
        query = {"executionId": 0, "description": name, "time": START}
        found.append(
            {"Event": f"{SQL}SQLExecutionStart", **query, "sparkPlanInfo": numbered(plan, updates)}
        )
    properties = {"spark.sql.execution.id": "0"} if plan else {}
    metrics = {"Executor Run Time": 1000 * seconds, "Executor CPU Time": int(cpu * seconds * 1e9)}
    found += [
        {"Event": "SparkListenerJobStart", "Stage IDs": [0], "Properties": properties},
        {"Event": "SparkListenerStageSubmitted", "Stage Info": {"Stage ID": 0, "Stage Name": name}},
        {
            "Event": "SparkListenerTaskEnd",
            "Stage ID": 0,
            "Task End Reason": {"Reason": "Success"},
            "Task Info": {"Launch Time": START, "Finish Time": end, "Accumulables": updates},
            "Task Metrics": metrics | {"Input Metrics": {"Bytes Read": input_bytes}},
        },
        *more,
        {"Event": f"{SQL}SQLExecutionEnd", "executionId": 0, "time": end},
        {"Event": "SparkListenerApplicationEnd", "Timestamp": end},
    ]
    return "".join(json.dumps(event) + "\n" for event in found).encode()


class Command:
    """`flashover` in this process. A call gives the status, and what it printed and warned of."""

    def __init__(self, folder, capsys, monkeypatch):
        self.folder, self._capsys, self._monkeypatch = folder, capsys, monkeypatch

    def __call__(self, *words):
        self._monkeypatch.setattr(sys, "argv", ["flashover", *map(str, words)])
        return cli.main(), *self._capsys.readouterr()

    def log(self, content, name="log"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    def application(self, verb, log, *options):
        path = self.log(log) if isinstance(log, bytes) else log
        status, out, err = self(verb, "--json", path, *options)
        assert status == 0, err
        (application,) = json.loads(out)["applications"]
        return application
