"""salesagent beside LangChain's SQL agent, Vanna and PandasAI."""
