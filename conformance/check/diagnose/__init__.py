"""Finds out by experiment why a backend fails, and claims only what the experiments show.

Whichever cases the user ran, the evidence about a layer is the same: the backend's answers to that layer's bundled
cases. So a failure gets the same diagnosis in a whole run, in a shard, under pytest and when it is run again alone.

1. `causes` tries the known mistakes. One that gives the backend's own wrong values is the cause.
2. `showcases` blames a rule without a known mistake if the cases written to show it fail and simpler ones pass.
3. `experiments` says what can be seen of the rest: at which size it starts, and whether it depends on earlier calls.
"""
