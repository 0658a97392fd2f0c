"""Reads Iceberg tables with pyiceberg, for the tests.

Each line of input is a JSON array of a question, a table and maybe a text, and is answered by one line of JSON. A table is
a folder, or NAMESPACE.NAME in the catalog whose properties are the first argument.
"""

import datetime
import decimal
import io
import json
import sys

import fastavro
import pyarrow.fs
import pyarrow.parquet
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable

PROPERTIES = json.loads(sys.argv[1])


def load(name):
    if name.startswith("/"):
        return StaticTable.from_metadata(name)
    return RestCatalog("test", **PROPERTIES).load_table(name)


def spell(value):
    if isinstance(value, datetime.datetime):
        return value.isoformat(timespec="microseconds").replace("+00:00", "Z")
    return format(value, "f") if isinstance(value, decimal.Decimal) else value.isoformat()


def rows(table):
    return table.scan().to_arrow().to_pylist()


def snapshots(table):
    return [table.scan(snapshot_id=each.snapshot_id).to_arrow().to_pylist() for each in table.snapshots()]


def about(table):
    tasks = list(table.scan().plan_files())
    footers = [pyarrow.parquet.read_metadata(table.io.new_input(task.file.file_path).open()) for task in tasks]
    return {
        "version": table.format_version,
        "columns": [f"{field.name} {field.field_type}" for field in table.schema().fields],
        "partitions": len(table.spec().fields),
        "snapshots": len(table.snapshots()),
        "deletes": sum(len(task.delete_files) for task in tasks),
        "codecs": sorted({footer.row_group(0).column(0).compression for footer in footers}),
    }


def holders(table, text):
    """The files below the table's location that hold the text once they are unpacked, whether or not it uses them."""
    scheme, host, root = table.io.parse_location(table.location())
    files = table.io.fs_by_scheme(scheme, host)
    paths = [each.path for each in files.get_file_info(pyarrow.fs.FileSelector(root, recursive=True)) if each.is_file]
    return [path for path in paths if text in unpacked(path, files.open_input_stream(path, compression=None).read())]


def unpacked(path, content):
    if path.endswith(".parquet"):
        return str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist())
    return str(list(fastavro.reader(io.BytesIO(content))) if path.endswith(".avro") else content)


for line in sys.stdin:
    question, name, *arguments = json.loads(line)
    try:
        ask = {"rows": rows, "snapshots": snapshots, "about": about, "holders": holders}[question]
        answer = {"answer": ask(load(name), *arguments)}
    except Exception as failure:
        answer = {"failure": repr(failure)}
    print(json.dumps(answer, default=spell), flush=True)
