"""Trino's SQL."""

import re

from salesagent.database.dialect import Dialect, words

_LEXEME = re.compile(
    r"""
      (?P<comment> --[^\n\r]* | /\*.*?(?:\*/|\Z) )
    | (?P<quoted> (?:[xX]|[uU]&)?'(?:[^']|'')*+' | "(?:[^"]|"")*+" )
    | \w+
    """,
    re.VERBOSE | re.DOTALL,
)

_FUNCTIONS = words("""
    any_value approx_distinct approx_most_frequent approx_percentile arbitrary array_agg avg bitwise_and_agg
    bitwise_or_agg bool_and bool_or corr count count_if covar_pop covar_samp every geometric_mean grouping histogram
    kurtosis listagg map_agg map_union max max_by min min_by multimap_agg numeric_histogram regr_intercept regr_slope
    skewness stddev stddev_pop stddev_samp sum var_pop var_samp variance
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    all any coalesce greatest if least nullif row some try typeof

    abs acos asin atan atan2 bitwise_and bitwise_not bitwise_or bitwise_xor cbrt ceil ceiling cos cosh degrees e exp
    floor infinity inverse_normal_cdf is_finite is_infinite is_nan ln log log10 log2 mod nan normal_cdf pi pow power
    radians rand random round sign sin sinh sqrt tan tanh truncate width_bucket wilson_interval_lower
    wilson_interval_upper

    chr codepoint concat concat_ws format format_number from_base64 from_hex from_utf8 hamming_distance length
    levenshtein_distance lower lpad ltrim md5 regexp_count regexp_extract regexp_extract_all regexp_like
    regexp_position regexp_replace regexp_split replace reverse rpad rtrim sha1 sha256 soundex split split_part
    split_to_map starts_with strpos substr substring to_base64 to_hex to_utf8 translate trim upper url_decode
    url_encode url_extract_host url_extract_parameter url_extract_path uuid xxhash64

    at_timezone current_time current_timestamp date date_add date_diff date_format date_parse date_trunc day
    day_of_month day_of_week day_of_year dow doy format_datetime from_iso8601_date from_iso8601_timestamp
    from_unixtime hour human_readable_seconds last_day_of_month localtime localtimestamp millisecond minute month now
    parse_datetime parse_duration quarter second timezone_hour timezone_minute to_char to_date to_iso8601
    to_milliseconds to_timestamp to_unixtime week week_of_year with_timezone year year_of_week yow

    all_match any_match array_distinct array_except array_histogram array_intersect array_join array_max array_min
    array_position array_remove array_sort array_union arrays_overlap cardinality contains element_at filter flatten
    map map_concat map_entries map_filter map_from_entries map_keys map_values map_zip_with none_match reduce repeat
    sequence slice transform transform_keys transform_values trim_array zip zip_with

    is_json_scalar json_array_contains json_array_get json_array_length json_extract json_extract_scalar json_format
    json_parse json_size
""")

# For each field of a layout: what it looks like, and date_parse's code for it.
_FIELDS = {
    "YYYY": (r"(\d{4})", "%Y"),
    "YY": (r"(\d\d)", "%y"),
    "MONTH": (r"(\w{3})\w*", "%b"),
    "MON": (r"(\w{3})\w*", "%b"),
    "MM": (r"(\d\d?)", "%m"),
    "DD": (r"(\d\d?)", "%d"),
}


class TrinoDialect(Dialect):
    def call(self, function: str, *arguments: str) -> str:
        if function == "to_date":
            return _to_date(*arguments)
        if function == "make_date":
            return "date({})".format(" || '-' || ".join(f"CAST({part} AS varchar)" for part in arguments))
        return f"from_unixtime({arguments[0]}, 'UTC')"

    def fraction(self, whole: int) -> str:
        return f"{whole}e0"  # with a decimal, a quotient would keep one digit after the point

    def values_column(self, position: int) -> str:
        return f"_col{position}"


def _to_date(text: str, layout: str) -> str:
    """As on the other engines, any separator stands for any other, and a time of day at the end is ignored."""
    parts = re.findall(f"{'|'.join(_FIELDS)}|\\W+", layout.strip("'").upper())
    if not (codes := [_FIELDS[part][1] for part in parts if part in _FIELDS]):
        return f"date(date_parse({text}, {layout}))"
    pattern = "".join(_FIELDS[part][0] if part in _FIELDS else r"\W+" for part in parts)
    fields = " ".join(f"${n + 1}" for n, _ in enumerate(codes))
    return rf"date(date_parse(regexp_replace({text}, '^\s*{pattern}(\D.*)?$', '{fields}'), '{' '.join(codes)}'))"


TRINO = TrinoDialect(
    title="Trino",
    sqlglot_name="trino",
    lexeme=_LEXEME,
    fold=lambda name, quoted: name.lower(),
    functions=_FUNCTIONS,
    table_functions={"unnest": ()},
    reserved_words=words("""
        alter and as between by case cast constraint create cross cube current_catalog current_date current_path
        current_role current_schema current_time current_timestamp current_user deallocate delete describe distinct
        drop else end escape except execute exists extract false for from full group grouping having in inner insert
        intersect into is join json_array json_exists json_object json_query json_table json_value left like listagg
        localtime localtimestamp natural normalize not null on or order outer prepare recursive right rollup select
        skip table then trim true uescape union unnest using values when where with
    """),
    syntax_words=words("try_cast"),
    has_structs=True,
    has_arrow_lambdas=True,
    recursion_is_narrow=True,
    always_masks=True,
    catalog_may_lag=True,
    strictly_typed=True,
    offset_comes_first=True,
    rounds_quotients=True,
    number_type="double",
    not_true="({}) IS DISTINCT FROM true",
)
