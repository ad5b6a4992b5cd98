"""/combat and /parry."""
