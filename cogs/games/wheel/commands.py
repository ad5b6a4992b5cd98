"""/wheel, and the handlers of a wheel's menus, forms and buttons."""

from dataclasses import replace
from typing import cast

import discord
from discord import ButtonStyle, app_commands

from bot.core.errors import Refusal
from bot.core.names import tidy
from bot.games.wheel import rules
from bot.games.wheel.rules import Action, ActionType, Member, WheelState
from bot.games.wheel.service import Wheels
from bot.matches.presenter import MatchRef
from bot.servers.service import Area
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, Colour, reply, reply_privately
from cogs.core.client import Interaction, route, server_of
from cogs.core.controls import Option, button, filled_in, form, menu, picked
from cogs.core.messages import place_of
from cogs.core.text import clip, paragraphs, plain
from cogs.games.wheel import cards
from cogs.matches.play import GameCog, control_id, match_of, open_privately, opener, player_name, playing

REPOST = "wheel.bring_back"
DEFAULT_DAYS = 30

_DONE = {
    "spin": "You spun the wheel.",
    "step_down": "The volunteer's place is free.",
    "withdraw": "Your pledges are withdrawn.",
    "strike": "Those pledges are struck.",
    "call_off": "The wheel is called off.",
}
_HOW_TO = paragraphs(
    "Members pledge on forfeits. Once the minimum is pledged, a volunteer spins, and does the forfeit that comes up."
    f" Only the pledges on that one are owed. {cards.ONLY_A_TALLY}",
    "No wheel is open in this channel. To set one up:\n"
    "`/wheel forfeits: Pie in the face, Sing a song, Ice bucket minimum: 50 unit: push-ups`",
)


class WheelCog(GameCog):
    wheels: Wheels

    area = Area.GAMES  # The drill's topic in /help covers the wheel too.

    @app_commands.command(description="A wheel of forfeits: members pledge, and a volunteer spins")
    @app_commands.describe(
        forfeits="2 to 12, with commas or semicolons between. Leave out to bring back this channel's wheel",
        minimum="How much must be pledged in all before the spin. Any pledge will do by default",
        volunteer="Ask this member to spin. By default anyone may volunteer",
        title="What it is for",
        unit="What is pledged, such as push-ups, points or gp. Never real money",
        days=f"How long it stays open, {DEFAULT_DAYS} by default",
    )
    async def wheel(
        self,
        interaction: Interaction,
        forfeits: app_commands.Range[str, 1, 1200] | None = None,
        minimum: app_commands.Range[int, 1, rules.MAX_AMOUNT] | None = None,
        volunteer: discord.User | None = None,
        title: app_commands.Range[str, 1, 60] | None = None,
        unit: app_commands.Range[str, 1, 12] | None = None,
        days: app_commands.Range[int, 1, 365] | None = None,
    ) -> None:
        if forfeits is None:
            if any((minimum, volunteer, title, unit, days)):
                raise Refusal("A new wheel needs its forfeits too, as in: Pie in the face, Sing a song, Ice bucket")
            await self._find(interaction)
            return
        if volunteer and volunteer.bot:
            raise Refusal("A bot cannot take a forfeit. Name a member, or leave the volunteer out.")
        wheel = WheelState(
            organiser=Member(interaction.user.id, player_name(interaction)),
            forfeits=rules.read_forfeits(forfeits),
            minimum=minimum or 1,
            days=days or DEFAULT_DAYS,
            title=tidy(title or ""),
            unit=tidy(unit or ""),
            invited=volunteer.id if volunteer else None,
        )
        await self.wheels.open(server_of(interaction), place_of(interaction), wheel, opener(interaction))

    @route(REPOST)
    async def repost_picked(self, interaction: Interaction) -> None:
        await self._repost(interaction, match_of(interaction, picked(interaction)))

    async def _find(self, interaction: Interaction) -> None:
        wheels = await self.wheels.open_in(server_of(interaction), place_of(interaction).channel_id)
        if len(wheels) == 1:
            await self._repost(interaction, wheels[0].ref)
        elif wheels:
            options = [
                Option(str(one.ref.id), cards.title_of(one.view), ", ".join(one.view.forfeits)) for one in wheels
            ]
            rows = [[menu("Bring back a board", REPOST, options)]]
            await reply(interaction, Card(f"{len(wheels)} wheels are open in this channel.", rows=rows), private=True)
        else:
            await reply(interaction, Card(_HOW_TO, "🎡 Wheel of forfeits", Colour.INFO), private=True)

    async def _repost(self, interaction: Interaction, ref: MatchRef) -> None:
        repost = Action("repost", Member(interaction.user.id, player_name(interaction)))
        await self.matches.act(ref, None, repost, opener(interaction))

    @route("wheel.pick", always=True)
    async def pick(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        await self.ask_amount(interaction, ref, step, int(picked(interaction)))
        # A menu keeps showing its pick until it is redrawn, and picking the same again does nothing.
        await self.matches.show(ref, BoardPresenter(self.client.boards))

    @route("wheel.amount", always=True)
    async def ask_amount(self, interaction: Interaction, ref: MatchRef, step: int, forfeit: int) -> None:
        async with playing(self.matches, interaction, ref):
            match = await self.matches.snapshot(ref, step=step)
            wheel: WheelState = match.view
            now = next((str(one.amount) for one in wheel.by(interaction.user.id) if one.forfeit == forfeit), "")
            label = "Your pledge" + (f" in {wheel.unit}" if wheel.unit else "") + (" (0 withdraws it)" if now else "")
            title, id_ = clip(wheel.forfeits[forfeit], 45), control_id(match, "pledge", forfeit)
            await interaction.response.send_modal(
                form(title, id_, label, min_length=1, max_length=30, value=now, example="20")
            )

    @route("wheel.pledge", always=True)
    async def pledge(self, interaction: Interaction, ref: MatchRef, step: int, forfeit: int) -> None:
        async with playing(self.matches, interaction, ref) as presenter:
            match = await self.matches.snapshot(ref, step=step)
            try:
                amount = rules.read_amount(filled_in(interaction), match.view.unit)
            except Refusal as refusal:
                retry = button("Try again", control_id(match, "amount", forfeit), ButtonStyle.primary)
                await reply_privately(interaction, Card(plain(str(refusal)), rows=[[retry]]))
                return
            pledge = replace(_action(interaction, "pledge"), forfeit=forfeit, amount=amount)
            await self.matches.act(ref, step, pledge, presenter)
            # Not as the presenter's receipt, which would use up the answer that can edit the board.
            await reply_privately(
                interaction, cards.own_card(await self.matches.snapshot(ref), interaction.user.id, pledge.forfeit)
            )

    @route("wheel.volunteer", always=True)
    async def volunteer(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        await self.act_on_board(interaction, ref, step, _action(interaction, "volunteer"))

    @route("wheel.ask", always=True)
    async def ask(self, interaction: Interaction, ref: MatchRef, step: int, type_: str) -> None:
        await self._ask(interaction, ref, step, _action(interaction, type_))

    @route("wheel.strike", always=True)
    async def ask_to_strike(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        await self._ask(interaction, ref, step, _action(interaction, "strike", int(picked(interaction))))

    @route("wheel.do", always=True)
    async def confirm(self, interaction: Interaction, ref: MatchRef, step: int, type_: str, target: int) -> None:
        action = _action(interaction, type_, target)
        await self.act_on_board(interaction, ref, step, action, Card(_DONE[type_]))

    @route(cards.SHOW_PLEDGES, always=True)
    async def show_pledges(self, interaction: Interaction, ref: MatchRef, number: int) -> None:
        match = await self.matches.snapshot(ref)
        card = cards.pledges_card(match, interaction.user.id, number, moderates=_moderates(interaction))
        await reply_privately(interaction, card)

    async def _ask(self, interaction: Interaction, ref: MatchRef, step: int, action: Action) -> None:
        async with playing(self.matches, interaction, ref):
            match = await self.matches.snapshot(ref, step=step)
            rules.require_allowed(match.view, action)
            await open_privately(interaction, match, cards.confirmation_card(match, action))


def _action(interaction: Interaction, type_: str, target: int = 0) -> Action:
    member = Member(interaction.user.id, player_name(interaction))
    return Action(cast(ActionType, type_), member, _moderates(interaction), target=target)


def _moderates(interaction: Interaction) -> bool:
    return interaction.permissions.manage_messages
