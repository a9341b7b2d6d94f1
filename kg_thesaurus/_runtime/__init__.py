"""Compiling, workers, progress, folders and limits: what every other package stands on."""
