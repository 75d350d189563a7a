"""Finds the first layer at which a port's tensors depart from the net's."""
