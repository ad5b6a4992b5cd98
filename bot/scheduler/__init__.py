"""Timed work of any feature, each server's wake-up and outbox, and the lease on the shards."""
