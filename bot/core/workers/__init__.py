"""Worker processes behind one fair, bounded queue, for work that would hold up every other member on the event loop."""

from bot.core.workers.limits import Busy
from bot.core.workers.pool import Workers
from bot.core.workers.process import Unfinished
from bot.core.workers.requester import Priority, Requester, current_requester, on_behalf_of

__all__ = ["Busy", "Priority", "Requester", "Unfinished", "Workers", "current_requester", "on_behalf_of"]
