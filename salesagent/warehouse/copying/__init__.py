"""Copies tables from any database that SQLAlchemy reaches, as they were at one moment."""
