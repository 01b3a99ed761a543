"""Renders labelled phone screens from UI kits: `python -m screens --help`."""
