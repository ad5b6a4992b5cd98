"""Pure rules of the games: no Discord, SQL, clock or global random state."""
