"""The one reader and writer of tables: CSV, TSV and xlsx."""

from evalbase.files.tables.reading import (
    Table,
    column_key,
    damage_in,
    has_table_name,
    is_table,
    read_rows,
    read_table,
    read_tables,
    scored_cell,
)
from evalbase.files.tables.writing import fits_a_cell, to_csv, to_xlsx, write_table

__all__ = [
    "Table",
    "column_key",
    "damage_in",
    "fits_a_cell",
    "has_table_name",
    "is_table",
    "read_rows",
    "read_table",
    "read_tables",
    "scored_cell",
    "to_csv",
    "to_xlsx",
    "write_table",
]
