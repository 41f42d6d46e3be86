"""Reads files as people save them into typed tables in the scratch database."""
