"""Pretrained sentence encoders, run on this machine, and the cache of their vectors."""
