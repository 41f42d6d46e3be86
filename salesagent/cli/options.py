"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Db = Annotated[
    str | None, Option("--db", metavar="FILE|URL", help="A database, a CSV or Excel file, or a URL. Default: the demo.")
]
Semantic = Annotated[
    Path | None, Option("--semantic", metavar="FILE", help="A semantic file. Default: inferred from the data.")
]
Model = Annotated[str | None, Option("--model", metavar="NAME", help="The model to use, or `none`.")]
Today = Annotated[str | None, Option("--today", metavar="YYYY-MM-DD", help="The day that periods count from.")]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="A settings file in place of salesagent.toml.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
