"""Trino: its SQL, its catalog, and read-only transactions in a cluster."""
