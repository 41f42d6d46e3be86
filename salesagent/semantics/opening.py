"""Gives a database its semantics: those of a file, or else inferred ones."""

import threading
from pathlib import Path

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.catalog import Catalog
from salesagent.database.hiding import matching
from salesagent.errors import Refused
from salesagent.semantics.file import read_semantic_file
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.inference import infer
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.validation import bind


class LayerSource:
    """Builds the layer when it is first needed, and again when the database has changed under it."""

    def __init__(self, database: Database, path: Path | None, how_to_change: str | None = None) -> None:
        self._database = database
        self._file = read_semantic_file(path) if path else None
        self._how_to_change = how_to_change or (
            f"To change a definition, edit {path.name}."
            if path
            else "These definitions were inferred. To change one, edit the file that `salesagent init` writes."
        )
        self._lock = threading.Lock()
        self._layer: SemanticLayer | None = None
        self._basis: tuple[Catalog, str] | None = None
        if file := self._file:  # before any query, and a misspelt name must not leave a column exposed
            for pattern in file.semantics.hidden:
                with file.blaming("hidden"):
                    if not matching(database.catalog(), [pattern]):
                        raise Refused(database.nothing_matches(pattern))
            database.hide(file.semantics.hidden)

    def current(self, cancel: CancelToken | None = None) -> SemanticLayer:
        database, catalog = self._database, self._database.catalog()
        stamp = "" if self._file else database.engine.data_stamp()
        with self._lock:
            if self._layer and self._basis and self._basis[0] is catalog and self._basis[1] == stamp:
                return self._layer
            if self._file:
                semantics, graph = self._file.semantics, bind(self._file, database, catalog)
            else:
                semantics, graph = infer(database, cancel), JoinGraph(database, catalog.visible_tables)
                for join in semantics.joins:
                    graph.add(join)
            is_same = self._layer and self._basis and self._basis[0] is catalog and self._layer.semantics == semantics
            if not (self._layer and is_same):
                self._layer = SemanticLayer(database, semantics, graph, self._how_to_change)
            self._basis = (catalog, stamp)
            return self._layer
