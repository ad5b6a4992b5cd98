"""Runs all that falls due, for any feature, and stores each server's wake-up and outbox."""
