"""What nights and tournaments share: their channel, rings, outbox and scheduled job."""
