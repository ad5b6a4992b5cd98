"""Worker processes behind one fair, bounded queue, for work that would block the event loop."""
