"""Gives a database its semantics: those of a file, or else inferred ones."""

import os
import threading
from pathlib import Path

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.catalog import Catalog
from salesagent.database.hiding import matching
from salesagent.errors import Refused
from salesagent.semantics.file import SemanticFile, read_semantic_file
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.inference import infer
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.validation import bind
from salesagent.semantics.writing import to_yaml


class LayerSource:
    """Builds the layer when it is first needed, and again when the database or the file has changed under it."""

    def __init__(self, database: Database, named: Path | None, saved: Path, shipped: Path | None = None) -> None:
        """The file is the one that the user `named`, or else the one `saved` for them, or else the `shipped` one."""
        self._database = database
        self.path = named or saved  # where a verified question goes
        self._named, self._shipped = named, shipped
        self._lock = threading.Lock()
        self._file: SemanticFile | None = None
        self._file_stamp: object = None
        self._layer: SemanticLayer | None = None
        self._basis: tuple[Catalog, str] | None = None
        self._read_file()  # before any query, so that what it hides is hidden

    def text(self) -> str:
        """The semantics in use, as a file's text."""
        return self._file.path.read_text("utf-8") if self._file else to_yaml(self.current().semantics)

    def current(self, cancel: CancelToken | None = None) -> SemanticLayer:
        with self._lock:
            self._read_file()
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
                for name, fact in semantics.facts.items():
                    graph.add_parts(name, fact)
            is_same = self._layer and self._basis and self._basis[0] is catalog and self._layer.semantics == semantics
            if not (self._layer and is_same):
                self._layer = SemanticLayer(database, semantics, graph)
                self._layer.origin = "" if self._file else "These definitions were inferred."
                self._layer.how_to_change = self._how_to_change()
            self._basis = (catalog, stamp)
            return self._layer

    def _read_file(self) -> None:
        path = self._named or (self.path if os.path.isfile(self.path) else self._shipped)  # noqa: PTH113  never raises
        stamp = (path, path and path.is_file() and (path.stat().st_mtime_ns, path.stat().st_size))
        if stamp == self._file_stamp:
            return
        if file := read_semantic_file(path) if path else None:
            for pattern in file.semantics.hidden:  # a misspelt name must not leave a column exposed
                with file.blaming("hidden"):
                    if not matching(self._database.catalog(), [pattern]):
                        raise Refused(self._database.nothing_matches(pattern))
            self._database.hide(file.semantics.hidden)
        self._file, self._file_stamp, self._layer = file, stamp, None

    def _how_to_change(self) -> str:
        if not self._file or self._file.path == self._shipped:
            return "To change a definition, run `salesagent init` and edit the file that it writes."
        return f"To change a definition, edit {self._file.path.name if self._named else self._file.path}."
