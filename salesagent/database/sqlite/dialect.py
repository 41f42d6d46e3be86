"""SQLite's SQL."""

import re

from salesagent.database.dialect import Dialect, ascii_lower, words

_LEXEME = re.compile(
    r"""
      (?P<comment> --[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<quoted> [xX]'[^']*' | '(?:[^']|'')*+' | "(?:[^"]|"")*+" | `(?:[^`]|``)*+` | \[[^\]]*\]? )
    | [\w$]+
    """,
    re.VERBOSE | re.DOTALL,
)

_FUNCTIONS = words("""
    avg count group_concat max median min percentile percentile_cont percentile_disc string_agg sum total
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    coalesce if ifnull iif likelihood likely nullif typeof unlikely
    abs acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2
    mod pi pow power radians random round sign sin sinh sqrt tan tanh trunc
    char concat concat_ws format glob hex instr length like lower ltrim octet_length printf quote replace
    rtrim soundex substr substring trim unhex unicode unistr upper
    date datetime julianday strftime time timediff unixepoch make_date timezone to_date to_timestamp
    json json_array json_array_length json_error_position json_extract json_group_array json_group_object
    json_insert json_object json_patch json_pretty json_quote json_remove json_replace json_set json_type
    json_valid jsonb jsonb_array jsonb_extract jsonb_group_array jsonb_group_object jsonb_insert
    jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set
""")

_JSON_WALK = ("key", "value", "type", "atom", "id", "parent", "fullkey", "path")

SQLITE = Dialect(
    title="SQLite",
    sqlglot_name="sqlite",
    lexeme=_LEXEME,
    fold=lambda name, quoted: ascii_lower(name),
    functions=_FUNCTIONS,
    table_functions=dict.fromkeys(("json_each", "json_tree", "jsonb_each", "jsonb_tree"), _JSON_WALK),
    reserved_words=words("""
        add all alter and as autoincrement between case cast check collate commit constraint create cross
        default deferrable delete distinct drop else escape except exists false foreign from full group
        having in index indexed inner insert intersect into is isnull join left limit natural not nothing
        notnull null on or order outer primary raise references returning right select set table then to
        transaction true union unique update using values when where
    """),
    implicit_columns=("rowid", "oid", "_rowid_"),
    ctes_see_each_other=True,
    loosely_typed=True,
    quoted_names_may_be_text=True,
    text_names_columns=True,
)
