"""Opening a table, whatever its form on disk."""

from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.decoder.tables.stored import FORMAT_VERSION, Kind, map_table, stored_kind
from semdecode.decoder.tables.table import Table
from semdecode.storage.cache import cached

MAX_COLUMNS = 10_000


def load_table(path: Path, columns: int, kind: Kind, factor_delimiter: str = "|") -> Table:
    """Map a stored table, or a text table, which is converted into the cache on first use.

    Rule tables are of the kind "phrases". As in Moses, a word of such a text table ends at `factor_delimiter`.
    """
    if not 0 < columns <= MAX_COLUMNS:
        raise UserError(f"num-features={columns}, but a table has from 1 to {MAX_COLUMNS} scores", path)

    def convert(folder: Path) -> None:
        from semdecode.decoder.tables.conversion import convert_table

        convert_table(path, folder, columns, kind, factor_delimiter)

    if not path.is_dir():
        return map_table(cached(path, f"table-{FORMAT_VERSION} {kind} {columns} {factor_delimiter}", convert))
    table = map_table(path)
    if (found := stored_kind(path)) != kind:
        raise UserError(f"is a table of the kind {found!r}, not {kind!r}; check the feature's path and type", path)
    if (scores := table.columns) != columns:
        raise UserError(f"{scores} scores, but the configuration declares num-features={columns}", path)
    return table
