"""Where nights and tournaments are shown."""
