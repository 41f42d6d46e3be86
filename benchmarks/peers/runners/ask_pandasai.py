"""PandasAI over the tables as CSV files, since it has no SQLite connector: ask_pandasai.py DATABASE QUESTION"""

import os
import sys
from pathlib import Path

import pandas
import pandasai
from pandasai_openai import OpenAI  # of its two documented connectors, the quicker to start

path, question = sys.argv[1:]
pandasai.config.set({"llm": OpenAI(model=os.environ["MODEL"], api_base=os.environ["OPENAI_BASE_URL"])})
files = sorted(Path(path).with_suffix("").glob("*.csv"))
# What `pandasai.read_csv` does, but without its prefix on each name, so that all products get the same SQL.
tables = [pandasai.DataFrame(pandas.read_csv(file), _table_name=file.stem) for file in files]
print(pandasai.chat(question, *tables))
