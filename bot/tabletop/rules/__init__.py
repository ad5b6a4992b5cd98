"""What all game systems share: abilities, sheets, profiles, rolls and table options."""
