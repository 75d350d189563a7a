"""Whole models: reading them, running and training them with the golden, and finding where a port goes wrong."""

from conformance.model.read.load import load_model
from conformance.model.train.solver import load_solver

__all__ = ["load_model", "load_solver"]
