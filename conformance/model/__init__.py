"""Whole models: reading them, running the golden along them, and finding the layer where a port goes wrong."""

from conformance.model.callables import assert_matches
from conformance.model.load import load_model

__all__ = ["assert_matches", "load_model"]
