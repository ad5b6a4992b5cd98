"""Worker processes behind one fair, bounded queue, for work that would hold up every other member on the event loop."""

from bot.workers.limits import Busy
from bot.workers.pool import Workers
from bot.workers.process import Unfinished
from bot.workers.requester import Priority, Requester, current_requester, on_behalf_of

__all__ = ["Busy", "Priority", "Requester", "Unfinished", "Workers", "current_requester", "on_behalf_of"]
