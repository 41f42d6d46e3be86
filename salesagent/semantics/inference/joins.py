"""Finds what a table refers to: by its declared keys, or by names that the data confirms."""

from collections.abc import Iterator
from functools import cache

from salesagent.database.catalog import Table
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.survey import Field, Place, Survey
from salesagent.semantics.model import Join

Link = tuple[list[str], Table, list[str]]

_DEEPEST = 4
_MOST_PLACES = 40
_LEAST_MATCHED = 0.6  # the rest are orphans


class Joins:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._plain = {table: Place(survey, table) for table in survey.tables}
        self.links = cache(self._links)
        self.found: list[Join] = []

    def explore(self, fact: Place) -> list[Place]:
        """The fact and all that it leads to, nearest first. A table that is reached again gets an alias."""
        places, depth = [fact], {fact: 0}
        for place in places:
            for columns, table, target_columns in self.links(place.table) if depth[place] < _DEEPEST else []:
                if len(places) >= _MOST_PLACES or any(step.table is table for step in _lineage(place)):
                    continue
                target = self._follow(place, columns, table, target_columns, places)
                places.append(target)
                depth[target] = depth[place] + 1
        return places

    def attach(self, other: Place, places: list[Place]) -> list[Place]:
        """Join a further fact to the places that it refers to, and return those."""
        reached = []
        for columns, table, target_columns in self.links(other.table):
            target = next((place for place in places if place.table is table and not place.alias), None)
            if target and target not in reached:
                reached.append(target)
                self._record(other, columns, target, target_columns)
        return reached

    def may_refer_to(self, table: Table, targets: set[Table]) -> bool:
        """By keys and names alone, which costs no query."""
        place = self._plain[table]
        return any(key.target in targets for key in table.foreign_keys) or any(
            self._match(item, self._plain[target]) for item in place.fields if item.is_key for target in targets
        )

    def _follow(
        self, place: Place, columns: list[str], table: Table, target_columns: list[str], places: list[Place]
    ) -> Place:
        via = [item for item in map(place.named, columns) if item]
        target = Place(self._survey, table, role=via[-1].stem, parent=place, via=via)
        if any(other.table is table for other in places):
            same_role = any(other.table is table and other.role == target.role for other in places)
            alias = "_".join(
                dict.fromkeys(
                    [
                        *(place.alias.split("_") if place.alias else place.words if same_role else ()),
                        *target.role,
                        *target.words,
                    ]
                )
            )
            taken = {other.name.lower() for other in places} | {other.name.lower() for other in self._survey.tables}
            target.alias = next(name for n in range(1, 99) if (name := alias + f"_{n}" * (n > 1)) not in taken)
        target.key = [item for item in map(target.named, target_columns) if item]
        self._record(place, columns, target, target_columns)
        return target

    def _record(self, place: Place, columns: list[str], target: Place, target_columns: list[str]) -> None:
        declared = any(list(key.columns) == columns for key in place.table.foreign_keys)
        self.found.append(
            Join.model_validate(
                {
                    "from": [f"{place.name}.{name}" for name in columns],
                    "to": [f"{target.table.full_name}.{name}" for name in target_columns],
                    "as": target.alias,
                    "unsure": None if declared else "not declared; found by name and confirmed on a sample",
                }
            )
        )

    def _links(self, table: Table) -> list[Link]:
        place = self._plain[table]
        links: list[Link] = [
            (list(key.columns), key.target, list(key.target_columns))
            for key in table.foreign_keys
            if key.target in self._plain
            and all(map(place.named, key.columns))
            and all(map(self._plain[key.target].named, key.target_columns))
            and self._is_unique(self._plain[key.target], list(key.target_columns))
        ]
        declared = {name for key in table.foreign_keys for name in key.columns}
        for item in place.fields:
            if item.column.name not in declared and item.stem and item.column.kind in ("number", "text", "other"):
                confirmed = (key for key in self._candidates(item) if self._is_confirmed(item, key))
                if key := next(confirmed, None):
                    links.append(([item.column.name], key.place.table, [key.column.name]))
        # The sale's own date and party come before other roles of the same table.
        return sorted(
            links,
            key=lambda link: bool(
                (item := place.named(link[0][0])) and item.has("ship shipping due delivery referred")
            ),
        )

    def _candidates(self, item: Field) -> Iterator[Field]:
        scored = [
            (*match, n)
            for n, other in enumerate(self._plain.values())
            if other is not item.place and (match := self._match(item, other))
        ]
        for _, key, _ in sorted(scored, key=lambda entry: (-entry[0], entry[2]))[:3]:
            yield key

    @staticmethod
    def _match(item: Field, other: Place) -> tuple[int, Field] | None:
        """How well the column's name says that it refers to the other table, and to which column."""
        stem, words = item.stem, other.words
        if not stem or stem == item.place.words or (other.table.kind == "view" and item.place.table.kind != "view"):
            return None
        names_it = stem[-len(words) :] == words or (words[-1:] in (("header",), ("location",)) and stem == words[:-1])
        is_alike = concept_of(stem) is not None and concept_of(stem) == other.concept
        same = next((f for f in other.fields if f.words == item.words or (f.stem == stem and f.is_key)), None)
        if same and other.table.primary_key == (same.column.name,):
            return 3 + names_it, same
        if not (names_it or is_alike) or not (item.is_key or item.has("sku by") or names_it):
            return (
                (1, same) if same and item.is_key and same is other.fields[0] and not other.table.primary_key else None
            )
        own = (
            f
            for f in other.fields
            if other.table.primary_key == (f.column.name,) or (f.is_key and f.stem in ((), words))
        )
        key = same or next(own, None)
        return (2 + names_it, key) if key else None

    def _is_confirmed(self, item: Field, key: Field) -> bool:
        if item.column.kind != key.column.kind and not self._survey.dialect.loosely_typed:
            return False
        values = list(dict.fromkeys(item.values))
        values = values[:: len(values) // 100 + 1]
        if not values or not self._is_unique(key.place, [key.column.name]):
            return False
        listed = ", ".join(map(self._survey.dialect.literal, values))
        rows = self._survey.rows(f"SELECT count(*) FROM {key.place.source} WHERE {key.sql} IN ({listed})", 2)
        return rows is None or rows[0][0] >= _LEAST_MATCHED * len(values)

    def _is_unique(self, place: Place, columns: list[str]) -> bool:
        """On the sample. Each query that uses the join checks the whole table first."""
        if place.table.has_key_within(columns):
            return True
        sample = self._survey.sample(place.table)
        keys = [key for key in zip(*(sample.get(name, []) for name in columns), strict=False) if None not in key]
        return bool(keys) and len(set(keys)) == len(keys)


def _lineage(place: Place | None) -> Iterator[Place]:
    while place:
        yield place
        place = place.parent
