"""Reads files as people save them into typed tables on the bench."""
