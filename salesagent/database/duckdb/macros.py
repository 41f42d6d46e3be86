"""Functions that stand before DuckDB's own, in memory."""

# As on the other engines, any separator stands for any other, and a time of day at the end is ignored.
# Its pattern is made with DuckDB's own replace, so that it is a constant, and is not compiled again for each row.
_TO_DATE = r"""
CREATE MACRO swap(text, old, new) AS system.main.replace(text, old, new);
CREATE MACRO date_field(text, layout, field) AS regexp_extract(
    lower(trim(CAST(text AS varchar))),
    '^' || swap(swap(swap(swap(swap(swap(regexp_replace(
        regexp_replace(upper(trim(layout)), '\W+', '\\W+', 'g'), field, '(\0)'),
        'YYYY', '\d{4}'), 'YY', '\d\d'), 'MONTH', 'MON'), 'MON', '[a-z]{3,}'), 'MM', '\d\d?'), 'DD', '\d\d?'
    ) || '()(?:\D|$)', 1);
CREATE MACRO to_date(text, layout) AS make_date(
    CASE WHEN date_field(text, layout, 'Y+') = '' THEN error('to_date cannot read a value as ' || layout)
         WHEN layout ILIKE '%YYYY%' THEN date_field(text, layout, 'Y+')::int
         ELSE 1970 + (date_field(text, layout, 'Y+')::int + 30) % 100 END,
    CASE WHEN layout ILIKE '%MON%' THEN month(strptime(date_field(text, layout, 'MON(TH)?')[:3], '%b'))
         WHEN layout ILIKE '%MM%' THEN date_field(text, layout, 'MM')::int ELSE 1 END,
    CASE WHEN layout ILIKE '%DD%' THEN date_field(text, layout, 'DD')::int ELSE 1 END);
"""
# DuckDB's memory limit does not cover what a function makes of a batch of 2,048 rows, which it may hold several times.
_VALUES_AT_ONCE = 8_192
_SIZED = """
CREATE MACRO sized(value, size) AS CASE
    WHEN size > {most} THEN error('A text or list would exceed {most:,} bytes. Shorten it, or raise max_query_memory.')
    ELSE value END;
CREATE MACRO magnitude(value) AS coalesce(try_cast(value::varchar AS double),
    epoch(try_cast(value::varchar AS timestamp)), epoch(try_cast(value::varchar AS interval)));
CREATE MACRO spanned(stop, start, step) AS
    sized(stop, 8 * (magnitude(stop) - magnitude(start)) / nullif(magnitude(step), 0));
CREATE MACRO repeat(text, times) AS system.main.repeat(text, sized(times, CAST(times AS double) * len(text)));
"""
# The lambda names each argument once. A macro that repeated one would double in size with each call around it.
_REPLACE = """
CREATE MACRO replaced_size(text, old, new) AS CASE WHEN strlen(new) > strlen(old) THEN strlen(text)
    + (strlen(text) - strlen(system.main.replace(text, old, ''))) / nullif(strlen(old), 0) * (strlen(new) - strlen(old))
    END;
CREATE MACRO replace(text, old, new) AS list_transform(
    [{'t': text::varchar, 'o': old::varchar, 'n': new::varchar}],
    lambda given: system.main.replace(sized(given.t, replaced_size(given.t, given.o, given.n)), given.o, given.n))[1];
"""
_PADS = "CREATE MACRO {name}(text, size, pad) AS system.main.{name}(text, sized(size, size), pad);"
_SERIES = """
CREATE MACRO {name}(stop) AS system.main.{name}(spanned(stop, 0, 1)),
    (start, stop) AS system.main.{name}(start, spanned(stop, start, 1)),
    (start, stop, step) AS system.main.{name}(start, spanned(stop, start, step), step);
"""


def macros(memory: int) -> str:
    pads = "".join(_PADS.format(name=name) for name in ("lpad", "rpad"))
    series = "".join(_SERIES.format(name=name) for name in ("range", "generate_series"))
    return _TO_DATE + _SIZED.format(most=memory // _VALUES_AT_ONCE) + _REPLACE + pads + series
