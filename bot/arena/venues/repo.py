"""Venues. Each is stored from the creation of its night or tournament until the last message is sent."""

from pydantic import TypeAdapter

from bot.arena.venues.venue import Venue
from bot.db.protocols import Reader, Transaction
from bot.live.delivery import Placement

_DOCUMENT = TypeAdapter(Venue)


async def venues_of(db: Reader, server_id: int) -> dict[int, Venue]:
    rows = await db.all("SELECT id, document FROM venues WHERE server_id = ? ORDER BY id", server_id)
    return {id_: _DOCUMENT.validate_json(document) for id_, document in rows}


async def venue_place(db: Reader, server_id: int, venue_id: int) -> Placement | None:
    venue = (await venues_of(db, server_id)).get(venue_id)
    return venue.place if venue else None


async def can_post(db: Reader, server_id: int, venue_id: int) -> bool:
    return not (await venues_of(db, server_id))[venue_id].out_of_reach


async def save_venue(tx: Transaction, venue: Venue) -> None:
    document = _DOCUMENT.dump_json(venue).decode()
    await tx.upsert("venues", ["id"], id=venue.id, server_id=venue.server_id, document=document)


async def delete_venue(tx: Transaction, venue_id: int) -> None:
    await tx.run("DELETE FROM venues WHERE id = ?", venue_id)
