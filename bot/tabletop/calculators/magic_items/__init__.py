"""The price of a magic weapon, armour or shield in D&D 3.5: read a description, check it, and add it up."""
