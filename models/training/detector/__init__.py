"""Trains the widget detector: `python -m detector --help`."""
