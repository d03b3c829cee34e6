"""Words, drawings and exports of a construction."""
