"""Training: the backward pass through a net, the golden solver, and the checks of a port against them."""
