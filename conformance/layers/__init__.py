"""What each layer accepts and makes. `definition` has the common parts, and `bvlc/` one file for each of BVLC's."""
