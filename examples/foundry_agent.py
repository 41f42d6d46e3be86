"""An agent in Foundry Agent Service with salesagent's tools and the hosted code interpreter.

Set AZURE_AI_PROJECT_ENDPOINT and AZURE_AI_MODEL_DEPLOYMENT_NAME, and run `az login`.
"""

from pathlib import Path

from azure.identity import AzureCliCredential

from salesagent import Analyst
from salesagent.integrations.foundry import FoundryAgent

with Analyst() as analyst, FoundryAgent(analyst, AzureCliCredential()) as agent:
    for question in ("What was revenue by region last quarter?", "Show that as a pie chart."):
        answer = agent.ask(question)
        print(answer.text, *answer.notices, sep="\n")
    for name in agent.files:
        with Path(name).open("xb") as file:  # never over a file of yours
            file.write(agent.download(name))
