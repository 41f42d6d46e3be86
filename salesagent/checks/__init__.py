"""Catches valid SQL that gives a wrong number, and figures that the data does not back.

`queries/` checks a query that has run, and `running.py` does both in one call. `figures/` checks a model's prose.
The two share no code.
"""
