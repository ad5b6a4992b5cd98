"""Tirae characters: the guided build, the sheet, gear and downtime."""
