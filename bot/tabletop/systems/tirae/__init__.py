"""Characters by the Tirae house rules.

Sheets refer to spells, weapons, languages and homelands by name, so a name here is never changed or removed.
"""
