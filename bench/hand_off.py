#!/usr/bin/env python3
"""Times the way from Parquet files of 16 floats to one PyTorch tensor.

Stock Spark goes by toPandas() with Arrow. On a GPU both sides end with the tensor on the card.
Each side warms up on one file. Its figure is the best of three runs, or of those that fit in 20 s.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flashover import ml
from sessions import in_new_process, start

COLUMNS = [f"x{n}" for n in range(16)]
FILE_ROWS = 1_000_000
MOST_RUNS, MOST_SECONDS = 3, 20


def write_file(folder: Path, number: int) -> None:
    random = np.random.default_rng(number)
    table = pa.table({name: random.random(FILE_ROWS, np.float32) for name in COLUMNS})
    pq.write_table(table, folder / f"{number:04}.parquet", use_dictionary=False)


def measure(side: str, folder: Path, options: argparse.Namespace) -> tuple[float, int]:
    import torch

    device = "cuda" if options.device == "gpu" else "cpu"
    torch.zeros(1, device=device)
    conf = {"spark.sql.execution.arrow.pyspark.enabled": "true", "spark.driver.maxResultSize": "0"}

    def load(path: Path) -> Any:
        frame: Any = spark.read.parquet(str(path))
        if side != "stock":
            return ml.to_torch(frame, COLUMNS)
        return torch.from_numpy(frame.toPandas().to_numpy()).to(device)

    times: list[float] = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        start(side, options.memory, scratch, conf) as spark,
    ):
        load(min(folder.iterdir()))
        while len(times) < MOST_RUNS and sum(times) + sum(times[-1:]) < MOST_SECONDS:
            began = time.perf_counter()
            tensor = load(folder)
            tensor[-1, -1].item()  # waits for the card
            times.append(time.perf_counter() - began)
            assert tensor.device.type == device
            checksum = int(tensor.view(torch.int32).sum())
            del tensor
    return min(times), checksum


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=int, help="of rows")
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--memory", default="8g", help="the JVM's heap")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor() as writers:
            list(writers.map(partial(write_file, Path(folder)), range(options.millions)))
        sides = ("stock", options.device)
        results = [in_new_process(measure, side, Path(folder), options) for side in sides]
    for side, (seconds, _) in zip(sides, results, strict=True):
        print(f"{side:6}{seconds:7.2f} s")
    if len({checksum for _, checksum in results}) > 1:
        print("The tensors differ.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
