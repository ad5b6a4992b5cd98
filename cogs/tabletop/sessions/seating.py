"""The Join button, and where it leads a member with several characters or none."""

from bot.core.names import MAX_LENGTH, MIN_LENGTH
from bot.live.delivery import LiveRef
from bot.servers.service import Area, Settings
from bot.tabletop.characters.rules import Owner
from bot.tabletop.characters.service import Characters, NewCharacter
from bot.tabletop.checks.service import NotSeated
from bot.tabletop.rules.abilities import Species
from bot.tabletop.sessions.seats import PARTY_CARD
from bot.tabletop.sessions.service import NoCharacter, Seated, Sessions
from bot.tabletop.systems.registry import chosen_method
from cogs.core.cards import Card, defer, replace, reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import address, filled_in, form, picked
from cogs.core.gate import require_area
from cogs.core.live_cards import CardKind, LiveCardsCog
from cogs.tabletop.actor import actor_of
from cogs.tabletop.characters.systems import new_character_card
from cogs.tabletop.sessions import cards


class SeatingCog(Feature):
    characters: Characters
    live_cards: LiveCardsCog
    sessions: Sessions
    settings: Settings

    area = Area.SESSIONS

    def __post_init__(self) -> None:
        self.live_cards.kinds[PARTY_CARD] = CardKind(self._render)
        self.client.errors.register(NoCharacter, cards.no_character)
        self.client.errors.register(NotSeated, cards.not_seated)

    @route(cards.JOIN)
    async def join(self, interaction: Interaction, session_id: str, place: str) -> None:
        """`place` says whether the button is on the party's card, which is then redrawn."""
        card_id = interaction.message.id if interaction.message and place == "card" else cards.NO_CARD
        try:
            seated = await self._seat(interaction, session_id, None, card_id)
        except NoCharacter as refusal:
            if card_id:  # The private card that follows cannot edit this one, so keep the click's token for that.
                await defer(interaction)
                self.client.messages.adopt(interaction, card_id)
            await reply_privately(interaction, cards.no_character(refusal, card_id))
            return
        if card_id:
            await self.live_cards.show(actor_of(interaction).card(PARTY_CARD, int(session_id)), interaction)
        if not card_id or not seated.changed or len(seated.owned) > 1:
            await reply_privately(interaction, cards.seat(seated, card_id))
        if not card_id and seated.changed:
            await reply(interaction, cards.joined(interaction.user.id, seated.character))

    @route(cards.SWITCH)
    async def switch(self, interaction: Interaction, session_id: str, card_id: str) -> None:
        await self._seat_from_aside(interaction, session_id, int(card_id), int(picked(interaction)))

    @route(cards.MAKE)
    async def ask_name(self, interaction: Interaction, *arguments: str) -> None:
        dialog = form(
            "A new character", address(cards.NAMED, *arguments), "Name", shortest=MIN_LENGTH, longest=MAX_LENGTH
        )
        await interaction.response.send_modal(dialog)

    @route(cards.NAMED)
    async def make(self, interaction: Interaction, session_id: str, card_id: str, species: str) -> None:
        await require_area(self.settings, interaction.guild_id, Area.CHARACTERS)
        await self.sessions.show(actor_of(interaction), int(session_id))  # Roll nobody for an ended session.
        method = chosen_method(None, Species(species) if species else None)
        owner = Owner(server_of(interaction), interaction.user.id)
        outcome = await self.characters.roll(owner, filled_in(interaction), method)
        await self._seat_from_aside(interaction, session_id, int(card_id), outcome.character.id)
        if isinstance(outcome, NewCharacter):
            await reply(interaction, new_character_card(outcome, interaction.user))

    async def _seat(self, interaction: Interaction, session_id: str, character_id: int | None, card_id: int) -> Seated:
        player = interaction.user.display_name
        return await self.sessions.join(actor_of(interaction), player, character_id, int(session_id), card_id)

    async def _seat_from_aside(self, interaction: Interaction, session_id: str, card_id: int, wanted: int) -> None:
        seated = await self._seat(interaction, session_id, wanted, card_id)
        answer, is_on_the_card = cards.seat(seated, card_id), False
        if card_id:
            ref = actor_of(interaction).card(PARTY_CARD, int(session_id))
            is_on_the_card = await self.live_cards.show(ref, interaction, answer=answer)
        else:
            await replace(interaction, answer)
        if seated.changed and not is_on_the_card:
            await reply(interaction, cards.joined(interaction.user.id, seated.character))

    async def _render(self, ref: LiveRef) -> Card | None:
        table = await self.sessions.party_of(ref.server_id, ref.id)
        return cards.party(table) if table else None
