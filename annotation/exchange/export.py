"""Everything that a study gives out: its tables, their codebook and the replication bundle."""

from annotation.exchange import formats
from annotation.exchange.bundle import BUNDLE, write_bundle
from annotation.exchange.tidy import tidy_tables
from annotation.study import Study

FORMATS = ("csv", "xlsx", "jsonl")


def export(study: Study, file_format: str) -> dict[str, bytes]:
    """By file name, and all of one moment."""
    with study.reading():
        tables, bundle = tidy_tables(study), write_bundle(study)
    if file_format == "xlsx":
        return {"study.xlsx": formats.as_workbook(tables), BUNDLE: bundle}
    write = formats.as_csv if file_format == "csv" else formats.as_jsonl
    return {f"{table.name}.{file_format}": write(table) for table in tables} | {BUNDLE: bundle}
