"""Terms: finding them, ranking them, and keeping the identity of each from sync to sync."""
