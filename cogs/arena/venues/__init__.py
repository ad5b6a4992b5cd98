"""What nights and tournaments share in Discord."""
