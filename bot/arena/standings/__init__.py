"""Season ratings, the title and the hall of fame."""
