"""HED, the edge detector, whose Crop works its offsets out from the net."""

from conformance import Fork
from conformance_forks.hed.offsets import reread

FORK = Fork(__name__, "s9xie/hed", "912632b986acc6dd6cc33b95603b2f279d7bd9f2", reread=reread)
