"""Random expressions and plans over boundary values, compared with stock Spark.

    pytest tests/spark/test_random_queries.py --seed 100 --seconds 600

A seed gives one round of queries, with ANSI mode on if it is odd. It gives others when the table of
functions changes. With -s, each query is printed before it runs, and then what Spark did of it.
"""

import itertools
import random
import time

import pytest

from flashover.library import Library
from flashover.testing import settings
from spark.random_queries import queries, tables

ROUNDS_IN_CI = 2
# A seed for the tables, which many rounds share because they take long to write.
ROUNDS_ON_ONE_TABLE = 10


def test_random_queries_give_sparks_answers(spark, pytestconfig, tmp_path):
    first, seconds = pytestconfig.getoption("seed"), pytestconfig.getoption("seconds")
    deadline, functions, failures = time.monotonic() + seconds, Library().functions(), []
    for seed in itertools.count(first) if seconds else range(first, first + ROUNDS_IN_CI):
        if seconds and time.monotonic() > deadline:
            break
        if seed == first or seed % ROUNDS_ON_ONE_TABLE == 0:
            with settings(spark, {"spark.flashover.enabled": False}):
                rng = random.Random(seed // ROUNDS_ON_ONE_TABLE)
                tables.create(spark, rng, tmp_path / str(seed))
        rng = random.Random(seed)
        conf = queries.draw_settings(rng, ansi=seed % 2 == 1)
        with settings(spark, conf):
            for query in queries.draw_queries(spark, rng, functions):
                print(query.sql, flush=True)
                if fault := queries.difference(spark, query):
                    query, fault = queries.shrink(spark, query, fault)
                    failures.append(f"--seed {seed}, with {conf}\n{query.sql}\n{fault}")
                    print(failures[-1], flush=True)
        print(f"seed {seed} is done", flush=True)
    if failures:
        pytest.fail("\n\n".join(failures), pytrace=False)
