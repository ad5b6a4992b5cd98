"""Tirae characters: the guided build, the sheet, gear, spells and downtime."""
