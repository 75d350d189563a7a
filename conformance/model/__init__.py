"""Whole models: reading them, running the golden along them, and finding the layer where a port goes wrong."""

from conformance.model.read.load import load_model

__all__ = ["load_model"]
