"""PostgreSQL's SQL."""

import re

from salesagent.database.dialect import Dialect, ascii_lower, words

# An E string that goes on after a line break keeps its backslash escapes.
_LEXEME = re.compile(
    r"""
      (?P<comment> --[^\n\r]* )
    | (?P<nested> /\* )
    | (?P<quoted>
          [eE]'(?: [^'\\] | \\. | '' | '[ \t\f\v]*[\n\r]\s*' )*+'
        | (?:[bBxXnN]|[uU]&)?'(?:[^']|'')*+'
        | (?:[uU]&)?"(?:[^"]|"")*+"
        | (?P<tag> \$(?:[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*)?\$ ) .*? (?:(?P=tag)|\Z)
      )
    | [A-Za-z_\x80-\U0010ffff][\w$\x80-\U0010ffff]*
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)

_FUNCTIONS = words("""
    any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every
    grouping max min mode percentile_cont percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy
    regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp
    string_agg sum var_pop var_samp variance
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    all any array coalesce greatest least nullif num_nonnulls num_nulls pg_input_is_valid pg_typeof row some
    bool float4 float8 int2 int4 int8 money text

    abs acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt ceil ceiling cos cosd cosh cot
    cotd degrees div erf erfc exp factorial floor gcd lcm ln log log10 min_scale mod pi pow power radians
    random random_normal round scale sign sin sind sinh sqrt tan tand tanh trim_scale trunc width_bucket

    ascii bit_count bit_length btrim casefold char_length character_length chr concat concat_ws convert_from
    convert_to decode encode format gen_random_uuid get_bit get_byte initcap left length lower lpad ltrim md5
    octet_length quote_ident quote_literal quote_nullable regexp_count regexp_instr regexp_like regexp_match
    regexp_replace regexp_split_to_array regexp_substr repeat replace reverse right rpad rtrim sha224 sha256
    sha384 sha512 split_part starts_with string_to_array strpos substr to_ascii to_bin to_hex to_oct
    translate unistr upper
    difference dmetaphone levenshtein metaphone similarity soundex unaccent word_similarity
    phraseto_tsquery plainto_tsquery setweight to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd
    websearch_to_tsquery

    age clock_timestamp current_time current_timestamp date date_add date_bin date_part date_subtract
    date_trunc isfinite justify_days justify_hours justify_interval localtime localtimestamp make_date
    make_interval make_time make_timestamp make_timestamptz now statement_timestamp timeofday timestamptz
    timezone to_char to_date to_number to_timestamp transaction_timestamp

    array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position
    array_positions array_prepend array_remove array_replace array_reverse array_sort array_to_string
    array_upper cardinality trim_array
    datemultirange daterange int4multirange int4range int8multirange int8range isempty lower_inc lower_inf
    multirange nummultirange numrange range_merge tsmultirange tsrange tstzmultirange tstzrange upper_inc
    upper_inf enum_first enum_last enum_range
    abbrev broadcast family host masklen netmask network point

    array_to_json json_agg json_array json_array_length json_build_array json_build_object json_extract_path
    json_extract_path_text json_object json_object_agg json_strip_nulls json_typeof jsonb_agg
    jsonb_array_length jsonb_build_array jsonb_build_object jsonb_exists jsonb_exists_all jsonb_exists_any
    jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_agg jsonb_path_exists
    jsonb_path_match jsonb_path_query_array jsonb_path_query_first jsonb_pretty jsonb_set jsonb_set_lax
    jsonb_strip_nulls jsonb_typeof json_exists json_query json_value row_to_json to_json to_jsonb
""")

_TABLE_FUNCTIONS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(words("json_each json_each_text jsonb_each jsonb_each_text"), ("key", "value")),
    **dict.fromkeys(
        words("json_array_elements json_array_elements_text jsonb_array_elements jsonb_array_elements_text"),
        ("value",),
    ),
    **dict.fromkeys(
        words("""
            generate_series generate_subscripts json_object_keys json_to_record json_to_recordset
            jsonb_object_keys jsonb_path_query jsonb_to_record jsonb_to_recordset regexp_matches
            regexp_split_to_table string_to_table unnest
        """),
        (),
    ),
}


def _fold(name: str, quoted: bool) -> str:
    # The server cuts every name to 63 bytes.
    return (name if quoted else ascii_lower(name)).encode()[:63].decode(errors="ignore")


POSTGRES = Dialect(
    title="PostgreSQL",
    sqlglot_name="postgres",
    lexeme=_LEXEME,
    fold=_fold,
    functions=_FUNCTIONS,
    table_functions=_TABLE_FUNCTIONS,
    reserved_words=words("""
        all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate
        collation column concurrently constraint create cross current_catalog current_date current_role
        current_schema current_time current_timestamp current_user default deferrable desc distinct do else
        end except false fetch for foreign freeze from full grant group having ilike in initially inner
        intersect into is isnull join lateral leading left like limit localtime localtimestamp natural not
        notnull null offset on only or order outer overlaps placing primary references returning right select
        session_user similar some symmetric system_user table tablesample then to trailing true union unique
        user using variadic verbose when where window with
    """),
    function_schema="pg_catalog",
    rows_are_values=True,
)
