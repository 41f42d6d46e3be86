"""One check a file, named after its finding's code. Each takes an `Inspection` and yields findings.

To add one, write its file, list it in `running.py`, and add suspect and sound queries to `tests/cases/checks/`.
"""
