"""Arena nights and tournaments, and the steward that runs them with no host present."""
