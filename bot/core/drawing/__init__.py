"""Data in, PNG out. The functions here are jobs for `bot.workers`.

The bot imports them only to name them, so each imports its drawing library when it is called.
"""
