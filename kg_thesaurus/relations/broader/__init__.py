"""Broader terms."""
