"""The files on this machine that a sync leaves for lookups and for the next sync."""
