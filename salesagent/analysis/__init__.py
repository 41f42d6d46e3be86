"""Analyses that code works out from metric queries, one a module. docs/analyses.md gives their methods."""
