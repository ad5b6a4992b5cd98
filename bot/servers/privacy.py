"""The privacy hook for servers' settings and for the texts that buttons refer to."""

from bot.core.clock import DAY
from bot.db.hooks import PrivacyHook
from bot.db.protocols import Transaction
from bot.db.tables import Table
from bot.servers import repo
from bot.servers.service import PAYLOAD_DAYS_KEPT, Settings

TABLES = (
    Table("settings", "server_id", json=["document"], other_ids={"server_id": "server"}),
    Table("long_texts", "digest", of_server=None, personal="user_id = ?"),
)


class ServerPrivacy(PrivacyHook):
    def __init__(self, settings: Settings) -> None:
        super().__init__(TABLES)
        self._settings = settings

    async def delete_personal(self, tx: Transaction, member: int) -> None:
        await repo.delete_payloads_of(tx, member)

    def forget_server(self, server_id: int) -> None:
        self._settings.forget(server_id)

    async def delete_expired(self, tx: Transaction, now: int) -> None:
        await repo.delete_payloads_before(tx, now - PAYLOAD_DAYS_KEPT * DAY)
