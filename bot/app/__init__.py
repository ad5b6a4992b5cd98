"""The running bot: its client, its connection to Discord, and the local page."""
