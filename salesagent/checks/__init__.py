"""Catches valid SQL that gives a wrong number, and figures that the data does not back."""
