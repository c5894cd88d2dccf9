"""Queries of workloads.py as DuckDB's SQL, for run.py."""

from pyspark.sql import Row

SQL = {
    "logs_regex": r"""
        SELECT regexp_extract(log_line, '(GET|POST|PUT)\s([^\s]+)', 2) AS endpoint,
               count(log_line) AS failure_count
        FROM read_parquet($data || '/logs/*.parquet')
        WHERE regexp_extract(log_line, 'HTTP/1.1"\s(\d{3})', 1) = '404'
        GROUP BY endpoint ORDER BY failure_count DESC, endpoint""",
}


def answer(name: str, data: str) -> list[Row]:
    import duckdb

    result = duckdb.execute(SQL[name], {"data": data})
    row = Row(*(column[0] for column in result.description))
    return [row(*values) for values in result.fetchall()]
