"""The wheel of forfeits: members pledge, and a volunteer spins."""
