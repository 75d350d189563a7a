"""Searches for differences that no case covers."""
