"""Checks graphs, callables and backends against a net."""
