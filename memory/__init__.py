"""Postgres: tables, stores, queues, indexes and the embedded server."""
