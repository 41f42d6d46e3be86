"""LangChain's agent with its packaged SQL tools and prompt: ask_langchain.py DATABASE QUESTION"""

import os
import sys

from langchain.agents import create_agent
from langchain_community.agent_toolkits.sql.prompt import SQL_PREFIX
from langchain_community.agent_toolkits.sql.toolkit import SQLDatabaseToolkit
from langchain_community.utilities.sql_database import SQLDatabase
from langchain_openai import ChatOpenAI

path, question = sys.argv[1:]
model = ChatOpenAI(model=os.environ["MODEL"])
# By default it reads every table's columns at the start, which is slow among many tables.
database = SQLDatabase.from_uri(f"sqlite:///{path}", lazy_table_reflection=True)
tools = SQLDatabaseToolkit(db=database, llm=model).get_tools()
agent = create_agent(model, tools, system_prompt=SQL_PREFIX.format(dialect=database.dialect, top_k=10))
print(agent.invoke({"messages": [("user", question)]})["messages"][-1].content)
