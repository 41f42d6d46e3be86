from collections import Counter

from salesagent import Analyst
from salesagent.evaluation.comparing import holds


def score(cases, url, gold_url):
    """The verdicts by kind, and the questions answered wrongly. Gold SQL is SQLite's, so it runs on `gold_url`."""
    verdicts, wrong = Counter(), []
    with Analyst(gold_url) as reference:
        for today in {case.today for case in cases}:
            with Analyst(url, today=today) as analyst:
                for case in (case for case in cases if case.today == today):
                    answer = analyst.ask(case.question)
                    if answer.status != "answered":
                        verdicts[case.kind, "declined"] += 1
                    elif case.gold_sql and holds(answer.results[-1], reference.database.run(case.gold_sql)):
                        verdicts[case.kind, "right"] += 1
                    else:
                        wrong.append(f"{case.id}: {case.question}")
    return verdicts, wrong
