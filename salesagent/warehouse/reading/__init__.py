"""Reads files as people save them into typed tables in the scratch database. `files.py` is the way in."""
