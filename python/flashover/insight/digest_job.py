"""A Spark job that digests written files, whatever the order of their rows and files.

digest_job.py WRITES.json DIGESTS.json
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    sys.path.pop(0)  # this folder's modules would hide the standard html and profile

    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as F

    spark = SparkSession.builder.getOrCreate()
    digests = {}
    for write in json.loads(Path(sys.argv[1]).read_text()):
        with suppress(PySparkException):  # the job may have removed it again
            options = {
                "inferSchema": "true",
                "multiLine": write["format"] == "csv",
                **write["options"],
            }
            rows = spark.read.load(write["path"], write["format"], **options)
            rows = rows.toDF(*(f"c{at}" for at in range(len(rows.columns))))
            # Doubles are summed in any order, so only their first seven digits count.
            columns = [
                F.col(name).cast("float" if kind == "double" else kind).alias(name)
                for name, kind in rows.dtypes
            ]
            hashes = F.xxhash64(F.to_json(F.struct(*columns))).cast("decimal(38, 0)")
            digests[write["what"]] = str(rows.select(F.count("*"), F.sum(hashes)).collect()[0][:])
    Path(sys.argv[2]).write_text(json.dumps(digests))
