"""A column of dates, and whether the day or the month comes first in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from salesagent.quoting import literal
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput, DateOrder, Undecided
from salesagent.warehouse.reading.cells import ColumnRule
from salesagent.warehouse.reading.date_spellings import month_in, spelled

_SERIAL = r"[2-5]\d{4}(?:[.,]\d+)?"  # a spreadsheet's count of days, for 1954 to 2064
_UNIX_TIME = r"1\d{9}(?:\d{3})?"  # seconds or milliseconds since 1970, for 2001 to 2033
_PLAUSIBLE = "$v BETWEEN '1000-01-01' AND '9999-12-31 23:59:59.999999'"
_USUAL: tuple[DateOrder, ...] = ("day-first", "month-first")
_ALL: tuple[DateOrder, ...] = (*_USUAL, "year-first")


class DateColumn:
    """What some of a column's cells show about how its dates are written."""

    def __init__(self, name: str, texts: Sequence[str]) -> None:
        self.name, self._texts = name, texts
        is_date, is_month = names.is_date(name), names.is_month(name)
        self.found = {
            text: spelling
            for text in dict.fromkeys(texts)
            if (spelling := spelled(text, named_date=is_date, named_month=is_month))
            and any(spelling.day(order) for order in self._possible(spelling.numbers))
        }
        self.serials = {text for text in texts if is_date and re.fullmatch(_SERIAL, text)}
        self._unix_times = {text for text in texts if is_date and re.fullmatch(_UNIX_TIME, text)}
        self._open = {text: spelling for text, spelling in self.found.items() if not spelling.fields}
        self.orders = self._fitting()

    def __contains__(self, text: str) -> bool:
        return text in self.found or text in self.serials or text in self._unix_times

    @staticmethod
    def _possible(numbers: Sequence[str]) -> tuple[DateOrder, ...]:
        return _ALL if max(map(len, numbers)) == len(numbers[0]) == 2 else _USUAL

    def _fitting(self) -> list[DateOrder]:
        """The orders that read every cell."""
        spellings = self._open.values()
        days = {
            order: [
                day
                for spelling in spellings
                if order in self._possible(spelling.numbers) and (day := spelling.day(order))
            ]
            for order in _ALL
        }
        spans = {
            order: max(found) - min(found) for order, found in days.items() if found and len(found) == len(spellings)
        }
        # 25-01-15 nearly always has its year last, unless that scatters the sales over decades.
        others = [span for order, span in spans.items() if order != "year-first"]
        if others and "year-first" in spans and min(others) < max(3 * spans["year-first"], timedelta(3 * 365)):
            del spans["year-first"]
        return list(spans)

    def decide(
        self,
        cell: str,
        chosen: DateOrder | None,
        months: Mapping[str, Sequence[str]],
        neighbours: Iterable["DateColumn"],
    ) -> ColumnRule:
        """`months` are the table's month columns, row by row as this column's cells."""
        if not self._open:
            return self._rule(cell, "day-first")
        example = next((text for text, found in self._open.items() if len({*map(int, found.numbers[:2])}) > 1), None)
        if chosen and (len(self.orders) != 1 or self._reads_all(chosen)):
            return self._rule(cell, chosen, f"{self.name} is read {chosen}, as chosen.")
        if not self.orders:
            return replace(self._rule(cell, "day-first"), problem=self._conflict())
        if len(self.orders) == 1:
            rule = self._rule(cell, self.orders[0], f"{self.name} is written {self.orders[0]}.")
            rule.warnings.extend([f"{self.name} can only be read {self.orders[0]}."] * bool(chosen))
            return replace(rule, problem=self._half_swapped())
        if not example and "year-first" not in self.orders:
            return replace(self._rule(cell, "day-first"), check=f"{_PLAUSIBLE} AND day($v) = month($v)")
        for name, texts in months.items():
            if len(agreeing := [order for order in self.orders if self._agrees(order, texts)]) == 1:
                return self._rule(cell, agreeing[0], f"{self.name} is written {agreeing[0]}, as {name} shows.")
        proven = {other.orders[0]: other.name for other in neighbours if len(other.orders) == 1}
        guess: tuple[DateOrder, str] | None = None
        if len(proven) == 1 and proven.keys() <= set(self.orders):
            guess = next((order, f"like {name}") for order, name in proven.items())
        elif self.orders == list(_USUAL) and all("{}." in found.template for found in self._open.values()):
            guess = ("day-first", "as dates with dots are")
        if guess:
            rule = self._rule(cell, guess[0])
            rule.warnings.append(f"{self.name} was read {guess[0]}, {guess[1]}.")
            return rule
        message = (
            f"The column {self.name} has dates such as {example or next(iter(self._open))}, "
            f"and nothing shows whether they are {' or '.join(self.orders)}."
        )
        # Any day past the 12th further down will not fit this, and so settle it.
        check = _PLAUSIBLE + " AND day($v) <= 12" * (self.orders[:2] == list(_USUAL))
        problem = Undecided(message, self.name, "date_order", tuple(self.orders))
        return replace(self._rule(cell, self.orders[0]), check=check, problem=problem)

    def _reads_all(self, order: DateOrder) -> bool:
        return all(order in self._possible(found.numbers) and found.day(order) for found in self._open.values())

    def _agrees(self, order: DateOrder, months: Sequence[str]) -> bool:
        pairs = [
            (self._open[text].day(order), month)
            for text, month in zip(self._texts, months, strict=True)
            if month and text in self._open
        ]
        return bool(pairs) and all(day and day.month == month_in(month) for day, month in set(pairs))

    def _conflict(self) -> BadInput:
        first, second = (
            next((text for text, found in self._open.items() if not found.day(order)), "") for order in reversed(_USUAL)
        )
        return BadInput(
            f"The column {self.name} mixes day-first dates, such as {first}, with month-first ones, such as {second}. "
            "Write them one way, or import each file by itself with --append."
        )

    def _half_swapped(self) -> BadInput | None:
        """A spreadsheet that expects the other order swaps the dates that it can, and leaves the rest as text."""
        swapped = [found.day("day-first") for found in self.found.values() if found.fields == "ymd"]
        if (
            len(swapped) < 6
            or any(not day or day.day > 12 for day in swapped)
            or all(d and d.day == 1 for d in swapped)
        ):
            return None
        if any(all(found.day(order) for order in _USUAL) for found in self._open.values()):
            return None
        return BadInput(
            f"In the column {self.name}, dates after the 12th are text, such as {next(iter(self._open))}, and the "
            "others are not. A spreadsheet has probably swapped day and month in those. Import the original export."
        )

    def _rule(self, cell: str, order: DateOrder, note: str = "") -> ColumnRule:
        layouts = defaultdict(set)
        for found in self.found.values():
            if found.fields or order in self._possible(found.numbers):
                ending, layout = found.layout(order)
                layouts[ending].add(layout)
        values = [
            # %Y would also take 24, for the year 24.
            f"try_strptime({cell}{f' || {literal(ending)}' * bool(ending)}, "
            f"[{', '.join(map(literal, sorted(formats, key=lambda layout: ('%Y' in layout, layout))))}])"
            for ending, formats in sorted(layouts.items())
        ]
        notes = [note] * bool(note)
        if self.serials:
            seconds = f"round(TRY_CAST(replace({cell}, ',', '.') AS DOUBLE) * 86400)"
            moment = f"TIMESTAMP '1899-12-30' + to_seconds({seconds})"
            values.insert(0, f"CASE WHEN regexp_full_match({cell}, '{_SERIAL}') THEN {moment} END")
            notes.append(f"{self.name} has numbers such as {min(self.serials)}, read as a spreadsheet's dates.")
        if self._unix_times:
            moment = f"epoch_ms(TRY_CAST(rpad({cell}, 13, '0') AS BIGINT))"
            values.insert(0, f"CASE WHEN regexp_full_match({cell}, '{_UNIX_TIME}') THEN {moment} END")
            notes.append(f"{self.name} has numbers such as {min(self._unix_times)}, read as Unix times in UTC.")
        if any(found.has_zone for found in self.found.values()):
            notes.append(f"{self.name} keeps its times as written, without their time zone.")
        # Serial numbers with a time come unannounced, and a date would drop it.
        has_times = self.serials or self._unix_times or any("%M" in found.template for found in self.found.values())
        type_ = "TIMESTAMP" if has_times else "DATE"
        sql = f"CAST(coalesce({', '.join(values or ['NULL'])}) AS {type_})"
        return ColumnRule(type_, sql, _PLAUSIBLE, expected=f"a {f'{order} ' * bool(self._open)}date", notes=notes)
