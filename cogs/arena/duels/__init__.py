"""/arena, and the boards and controls of a duel."""
