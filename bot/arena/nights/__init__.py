"""Arena nights: the weekly schedule, the fight list and the report."""
