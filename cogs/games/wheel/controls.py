"""The menus, forms and buttons of a wheel."""

from dataclasses import dataclass, replace
from typing import cast

from discord import ButtonStyle

from bot.core.errors import Refusal
from bot.games.wheel.match_type import WheelMatchType
from bot.games.wheel.rules.game import require_allowed
from bot.games.wheel.rules.state import Action, ActionType, Member, Tally
from bot.games.wheel.service import read_amount
from bot.matches.service import Matches
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, reply_privately
from cogs.core.client import Interaction
from cogs.core.controls import button, filled_in, form, picked
from cogs.core.feature import Feature, route
from cogs.core.text import clip, plain
from cogs.games.wheel.board import WheelRenderer
from cogs.games.wheel.pledges import SHOW_PLEDGES, own_card, pledges_card, question_card
from cogs.matches.play import control_id, match_of, open_privately, player_name, playing

_DONE = {
    "spin": "You spun the wheel.",
    "step_down": "The volunteer's place is free.",
    "withdraw": "Your pledges are withdrawn.",
    "strike": "Those pledges are struck.",
    "call_off": "The wheel is called off.",
}


@dataclass
class WheelControls(Feature):
    """No area switch stops these, so that a pledge can always be withdrawn."""

    matches: Matches

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.boards.renderers[WheelMatchType.name] = WheelRenderer()

    @route("wheel.pick")
    async def pick(self, interaction: Interaction, match_id: str, step: str) -> None:
        await self.ask_amount(interaction, match_id, step, picked(interaction))
        # A menu keeps showing its pick until it is redrawn, and picking the same again does nothing.
        await self.matches.show(match_of(interaction, match_id), BoardPresenter(self.client.boards))

    @route("wheel.amount")
    async def ask_amount(self, interaction: Interaction, match_id: str, step: str, forfeit: str) -> None:
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)):
            match = await self.matches.look(ref, step=int(step))
            tally: Tally = match.view
            now = next((str(one.amount) for one in tally.by(interaction.user.id) if one.forfeit == int(forfeit)), "")
            label = "Your pledge" + (f" in {tally.unit}" if tally.unit else "") + (" (0 withdraws it)" if now else "")
            title, id_ = clip(tally.forfeits[int(forfeit)], 45), control_id(match, "pledge", forfeit)
            await interaction.response.send_modal(
                form(title, id_, label, shortest=1, longest=30, value=now, example="20")
            )

    @route("wheel.pledge")
    async def pledge(self, interaction: Interaction, match_id: str, step: str, forfeit: str) -> None:
        matches = self.matches
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)) as presenter:
            match = await matches.look(ref, step=int(step))
            try:
                amount = read_amount(filled_in(interaction), match.view.unit)
            except Refusal as refusal:
                retry = button("Try again", control_id(match, "amount", forfeit), ButtonStyle.primary)
                await reply_privately(interaction, Card(plain(str(refusal)), rows=[[retry]]))
                return
            pledge = replace(_action(interaction, "pledge"), forfeit=int(forfeit), amount=amount)
            await matches.act(ref, int(step), pledge, presenter)
            # Not as the presenter's receipt, which would use up the answer that can edit the board.
            await reply_privately(interaction, own_card(await matches.look(ref), interaction.user.id, pledge.forfeit))

    @route("wheel.volunteer")
    async def volunteer(self, interaction: Interaction, match_id: str, step: str) -> None:
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)) as presenter:
            await self.matches.act(ref, int(step), _action(interaction, "volunteer"), presenter)

    @route("wheel.ask")
    async def ask(self, interaction: Interaction, match_id: str, step: str, type_: str) -> None:
        await self._ask(interaction, match_id, step, _action(interaction, type_))

    @route("wheel.strike")
    async def ask_to_strike(self, interaction: Interaction, match_id: str, step: str) -> None:
        await self._ask(interaction, match_id, step, _action(interaction, "strike", int(picked(interaction))))

    @route("wheel.do")
    async def confirm(self, interaction: Interaction, match_id: str, step: str, type_: str, target: str) -> None:
        async with playing(
            self.matches, interaction, ref := match_of(interaction, match_id), Card(_DONE[type_])
        ) as presenter:
            await self.matches.act(ref, int(step), _action(interaction, type_, int(target)), presenter)

    @route(SHOW_PLEDGES)
    async def show_pledges(self, interaction: Interaction, match_id: str, number: str) -> None:
        match = await self.matches.look(match_of(interaction, match_id))
        card = pledges_card(match, interaction.user.id, int(number), moderates=_moderates(interaction))
        await reply_privately(interaction, card)

    async def _ask(self, interaction: Interaction, match_id: str, step: str, action: Action) -> None:
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)):
            match = await self.matches.look(ref, step=int(step))
            require_allowed(match.view, action)
            await open_privately(interaction, match, question_card(match, action))


def _action(interaction: Interaction, type_: str, target: int = 0) -> Action:
    member = Member(interaction.user.id, player_name(interaction))
    return Action(cast(ActionType, type_), member, _moderates(interaction), target=target)


def _moderates(interaction: Interaction) -> bool:
    return interaction.permissions.manage_messages
