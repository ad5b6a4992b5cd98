"""/drill, and the buttons of its boards and personal bests."""
