"""The Arena's tables: all time, the season, the night, the guilds, and the hall of fame."""

from typing import Any, NamedTuple

from bot.arena.fighters.service import Fighters
from bot.arena.guilds.service import Guilds
from bot.arena.nights.service import Nights
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings.rules import Reign
from bot.arena.standings.service import Standings
from bot.core.paging import Page, paginate
from bot.servers.service import Area
from cogs.arena.controls import fight_now_button
from cogs.arena.wording import rank_text, record_text
from cogs.core.cards import Card, Colour
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Option, menu, page_label, pager, picked, turn_page
from cogs.core.text import bold, countdown, counted, paragraphs, placed, plain

TURN_PAGE, SWITCH = "arena.standings", "arena.table"
TABLES = {"all": "All time", "season": "This season", "night": "The night", "guilds": "Guilds", "fame": "Hall of fame"}
SEASONS = ("January to March", "April to June", "July to September", "October to December")


class _Table(NamedTuple):
    heading: str
    page: Page[Any]
    entries: list[str]


class StandingsCog(Feature):
    fighters: Fighters
    guilds: Guilds
    nights: Nights
    rulesets: Rulesets
    standings: Standings

    area = Area.ARENA

    @route(TURN_PAGE)
    async def turn(self, interaction: Interaction, table: str, number: int) -> None:
        await turn_page(interaction, await self.card(server_of(interaction), table, number))

    @route(SWITCH)
    async def switch(self, interaction: Interaction) -> None:
        await self.turn(interaction, picked(interaction), 0)

    async def card(self, server_id: int, table: str, number: int = 0) -> Card:
        tables = [menu("Table", SWITCH, [Option(key, name, chosen=key == table) for key, name in TABLES.items()])]
        if table == "fame":
            return Card(await self._hall_of_fame(server_id), TABLES[table], Colour.DONE, rows=[tables])
        sources = {"all": self._all_time, "season": self._season, "night": self._night, "guilds": self._guilds}
        heading, page, entries = await sources[table](server_id, number)
        if table == "all" and not entries:
            return Card("There are no fighters here yet. Be the first.", rows=[[fight_now_button()]])
        text = paragraphs(heading, "\n".join(placed(entries, page.offset + 1)) or "Nobody is on this table yet.")
        return Card(text, TABLES[table], Colour.DONE, page_label(page), [pager(page, TURN_PAGE, table), tables])

    async def _all_time(self, server_id: int, number: int) -> _Table:
        rules, page = await self.rulesets.of(server_id), await self.fighters.standings(server_id, number)
        entries = [
            f"{bold(one.name)} · {counted(one.rank_points, 'point')}\n"
            f"-# {rank_text(rules, one.build.class_key, one.rank_points)} · {record_text(one)}"
            for one in page.items
        ]
        holder = await self.standings.holder(server_id)
        return _Table(_title(holder) if holder else "", page, entries)

    async def _season(self, server_id: int, number: int) -> _Table:
        season = await self.standings.season(server_id, number)
        entries = [f"{bold(one.name)} · {one.rating} · {counted(one.fights, 'fight')}" for one in season.table.items]
        heading = f"{_season_name(season.number)}, by Elo rating. All start level again {countdown(season.ends_at)}."
        return _Table(heading, season.table, entries)

    async def _night(self, server_id: int, number: int) -> _Table:
        report = await self.nights.report(server_id)
        page = paginate(report.table if report else [], number)
        entries = [
            f"{bold(one.name)} · {counted(one.wins, 'win')}\n"
            f"-# {counted(one.points, 'point')} · {one.losses} lost, {one.draws} drawn"
            for one in page.items
        ]
        heading = ""
        if report:
            heading = f"The night of <t:{report.opens_at}:D>." if report.is_final else "Tonight, so far."
        return _Table(heading, page, entries)

    async def _guilds(self, server_id: int, number: int) -> _Table:
        page = await self.guilds.standings(server_id, number)
        entries = [
            f"{bold(one.name)} · {counted(one.wins, 'win')}\n"
            f"-# {one.losses} lost · {counted(one.size, 'fighter')} · {one.treasury} gp · {one.tithe}% tithe"
            for one in page.items
        ]
        return _Table("" if entries else "`/guild found` makes the first.", page, entries)

    async def _hall_of_fame(self, server_id: int) -> str:
        hall, top_rank = await self.standings.hall_of_fame(server_id), (await self.rulesets.of(server_id)).ranks[-1]
        sections = {
            "Greatest reigns": [
                f"{bold(one.name)} · {counted(one.defences, 'defence')} · from <t:{one.began_at}:d>"
                for one in hall.reigns
            ],
            "Seasons": [f"{bold(one.name)} · {_season_name(one.season)}" for one in hall.seasons],
            "Tournaments": [
                f"{bold(one.entries[one.prizes[0][0]].name)} · {plain(one.options.name)}" for one in hall.tournaments
            ],
            f"Reached {plain(top_rank.name)}": [bold(one.name) for one in hall.top_ranked],
        }
        vacant = "👑 The title is vacant. The best of the next arena night takes it."
        title = _title(hall.holder) if hall.holder else vacant
        return paragraphs(title, *("\n".join([f"-# {name}", *lines]) for name, lines in sections.items() if lines))


def _title(holder: Reign) -> str:
    return f"👑 {bold(holder.name)} holds the title, and must defend it {countdown(holder.ends_at)} at the latest."


def _season_name(season: int) -> str:
    year, quarter = divmod(season, len(SEASONS))
    return f"{SEASONS[quarter]} {year}"
