"""DuckDB's SQL."""

import re

from sqlglot import exp

from salesagent.database.catalog import Catalog
from salesagent.database.dialect import Dialect, ascii_lower, words
from salesagent.database.duckdb import syntax
from salesagent.database.duckdb.second_reading import check_same_parse

# An E string that goes on after a line break keeps its backslash escapes.
_LEXEME = re.compile(
    r"""
      (?P<comment> --[^\n\r]* )
    | (?P<nested> /\* )
    | (?P<quoted>
          [eE]'(?: [^'\\] | \\. | '' | '[ \t\f\v]*[\n\r]\s*' )*+'
        | [bBxXnN]?'(?:[^']|'')*+'
        | "(?:[^"]|"")*+"
        | (?P<tag> \$(?:[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*)?\$ ) .*? (?:(?P=tag)|\Z)
      )
    | [A-Za-z_\x80-\U0010ffff][\w$\x80-\U0010ffff]*
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)

# list_aggregate is left out, because it calls whichever function a string names.
_FUNCTIONS = words("""
    any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_min arg_min_null
    argmax argmin array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_if count_star countif
    covar_pop covar_samp entropy favg first fsum geomean geometric_mean group_concat grouping grouping_id histogram
    histogram_exact kahan_sum kurtosis kurtosis_pop last list listagg mad max max_by mean median min min_by mode
    percentile_cont percentile_disc product quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count
    regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness stddev stddev_pop
    stddev_samp string_agg sum sumkahan var_pop var_samp variance wavg weighted_avg
    cume_dist dense_rank fill first_value lag last_value lead nth_value ntile percent_rank rank rank_dense row_number
    all any array coalesce columns greatest if ifnull least nullif row some try typeof unpack

    abs acos acosh add asin asinh atan atan2 atanh bit_count cbrt ceil ceiling cos cosh cot degrees divide
    equi_width_bins even exp factorial fdiv floor fmod gamma gcd isfinite isinf isnan lcm lgamma ln log log10 log2 mod
    multiply pi pow power radians random round round_even roundbankers sign signbit sin sinh sqrt subtract tan tanh
    trunc xor

    ascii bar base64 bin bit_length char_length character_length chr concat concat_ws contains damerau_levenshtein
    decode editdist3 encode ends_with format format_bytes from_base64 from_hex gen_random_uuid hamming hash hex instr
    jaccard jaro_similarity jaro_winkler_similarity lcase left left_grapheme len length length_grapheme levenshtein
    lower lpad ltrim md5 mismatches nfc_normalize octet_length ord prefix printf regexp_escape regexp_extract
    regexp_extract_all regexp_full_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
    repeat replace reverse right right_grapheme rpad rtrim sha1 sha256 split split_part starts_with str_split
    str_split_regex string_split string_split_regex string_to_array strip_accents strlen strpos substr substring
    substring_grapheme suffix to_base to_base64 to_hex translate trim ucase unhex unicode upper url_decode url_encode
    uuid

    age ago century current_date current_localtime current_localtimestamp date date_add date_diff date_part date_sub
    date_trunc datediff datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear days_in_month decade
    epoch epoch_ms epoch_ns epoch_us era get_current_time get_current_timestamp hour isodow isoyear julian last_day
    make_date make_time make_timestamp make_timestamp_ms make_timestamp_ns make_timestamptz microsecond millennium
    millisecond minute month monthname nanosecond now quarter second strftime strptime time_bucket timezone
    timezone_hour timezone_minute to_date to_days to_decades to_hours to_microseconds to_milliseconds to_minutes
    to_months to_quarters to_seconds to_timestamp to_weeks to_years today transaction_timestamp try_strptime week
    weekday weekofyear year yearweek

    apply array_append array_cat array_concat array_contains array_distinct array_extract array_filter array_has
    array_has_all array_has_any array_indexof array_intersect array_length array_pop_back array_pop_front
    array_position array_prepend array_reduce array_reverse array_slice array_sort array_to_string array_transform
    array_unique array_value cardinality element_at enum_code enum_first enum_last enum_range flatten
    generate_subscripts list_any_value list_append list_apply list_avg list_bool_and list_bool_or list_cat list_concat
    list_contains list_count list_distinct list_element list_extract list_filter list_first list_grade_up list_has
    list_has_all list_has_any list_histogram list_indexof list_intersect list_last list_max list_median list_min
    list_mode list_pack list_position list_prepend list_product list_reduce list_reverse list_reverse_sort list_select
    list_slice list_sort list_stddev_pop list_stddev_samp list_string_agg list_sum list_transform list_unique
    list_value list_var_pop list_var_samp list_where list_zip map map_concat map_contains map_entries map_extract
    map_extract_value map_from_entries map_keys map_values reduce struct_concat struct_extract struct_insert
    struct_keys struct_pack struct_update struct_values union_extract union_tag union_value

    array_to_json from_json json json_array json_array_length json_contains json_exists json_extract
    json_extract_path json_extract_path_text json_extract_string json_group_array json_group_object json_keys
    json_merge_patch json_object json_pretty json_quote json_structure json_transform json_type json_valid json_value
    row_to_json to_json variant_extract variant_typeof
""")

_JSON_WALK = ("key", "value", "type", "atom", "id", "parent", "fullkey", "path")


class DuckdbDialect(Dialect):
    def plain_tree(self, tree: exp.Expr) -> exp.Expr:
        return syntax.in_common_form(syntax.unchained(tree))

    def makes_own_columns(self, tree: exp.Expr) -> bool:
        return syntax.makes_own_columns(tree, self)

    def confirm(self, text: str, tree: exp.Expr, catalog: Catalog) -> None:
        syntax.check_calls(tree, catalog)
        check_same_parse(text, tree, self)

    def values_column(self, position: int) -> str:
        return f"col{position}"


DUCKDB = DuckdbDialect(
    title="DuckDB",
    sqlglot_name="duckdb",
    lexeme=_LEXEME,
    fold=lambda name, quoted: ascii_lower(name),
    functions=_FUNCTIONS,
    table_functions={
        **dict.fromkeys(("generate_series", "range", "unnest"), ()),
        **dict.fromkeys(("json_each", "json_tree"), _JSON_WALK),
    },
    reserved_words=words("""
        all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check
        collate collation column columns concurrently constraint create cross default deferrable desc describe
        distinct do else end except false fetch for foreign freeze from full generated glob group having ilike in
        initially inner intersect into is isnull join lambda lateral leading left like limit map natural not notnull
        null offset on only or order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify
        references returning right select semi show similar some struct summarize symmetric table tablesample then to
        trailing true try_cast tuple union unique unpack unpivot using variadic verbose when where window with
    """),
    implicit_columns=("rowid",),
    rows_are_values=True,
    text_names_columns=True,
    first_words=words("FROM PIVOT UNPIVOT"),
    syntax_words=words("enum exclude name nulls percent pivot qualify rename reservoir sample struct try_cast unpivot"),
    has_structs=True,
    names_are_lateral=True,
    recursion_is_narrow=True,
    always_masks=True,
    number_type="double",  # its numeric keeps three decimals
)
