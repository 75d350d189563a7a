"""py-RFCN-priv, which many nets converted from other frameworks need."""

from conformance import Fork

FORK = Fork(__name__, "soeaver/py-RFCN-priv", "", {})
