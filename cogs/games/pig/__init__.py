"""/pig, and the buttons of its games, reviews and leaderboard."""
