"""Taking what one member typed out of a session's fights: monsters, weapons, conditions, spells and types of damage.

A line of the log is kept under whoever acted, and may quote what others typed earlier. So the log is read twice: to
learn who brought in which words, and then to rewrite it. The patterns follow the sentences of bot/tabletop/combat.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.core.redaction import FORMER_MEMBER, REMOVED, is_stand_in
from bot.tabletop.combat.rules.combatant import CONDITIONS, DAMAGE_TYPES, Affinity, Combatant
from bot.tabletop.combat.rules.state import Combat
from bot.tabletop.rules.profile import Attack
from bot.tabletop.sessions.privacy.repo import Written

UNNAMED_MONSTER = "Unnamed monster"
ENTRANCE = "Into the fight: "

_ENTRANCE = re.compile(rf"{ENTRANCE}(.+?)\.(?: \(initiative [^()]*\))?")
_SEVERAL = re.compile(r"(.+?) \d+(?:, \1 \d+)* and (?:\1 \d+|\d+ more)")
_NUMBER = re.compile(r" \d+$")
_ARRIVALS = (ENTRANCE, "Out of the fight: ")
_LAID = re.compile(r"(?=(?:: | concentrates on )(.+?)(?:, for \d+ rounds?)?\.$)")
_RESISTED = re.compile(rf": a change of resistance\. \((?:{'|'.join(Affinity)}) to (.+)\)$")
_LIFTED = re.compile(r"(.*?(?:: no longer| no longer holds) )(.+)(\.)")
_CONCENTRATED = re.compile(r"(.*? concentrates on )(.+)(\.)")
_AFFLICTED = re.compile(r"(.*?: )(.+?)((?:, for \d+ rounds?)?\.)")
_NO_CONDITION = re.compile(r"initiative -?\d+|\d+ (?:healing|temporary hit points)|a change of resistance")
_ATTACK = re.compile(r".*? (?:hits|misses) .+? with the ")
_WEAPON = re.compile(rf"{_ATTACK.pattern}(.+?)(?: for \d+ |\.(?: \(|$))")
_DAMAGE = re.compile(r".* for (\d+) ")
_LANDED = re.compile(rf" for \d+ (?:damage|{'|'.join(DAMAGE_TYPES)})(?: \(\w+\))?\.")
_TAKEN = re.compile(r".*? takes \d+ ")
_TAG = re.compile(r" ?\[[^\]]*\]")


class CombatWords:
    """Who typed what. Give it every line of the fights."""

    def __init__(self, member: int) -> None:
        self.member = member
        self.has_acted = False
        self.own_entrants: set[str] = set()
        self.other_entrants: set[str] = set()
        """These two hold characters and kinds of monster, without their numbers."""
        self.weapons: set[str] = set()
        """Everyone's."""
        self._others_words = {*CONDITIONS, *DAMAGE_TYPES}

    def learn(self, line: Written) -> None:
        is_own = line.member_id == self.member
        self.has_acted |= is_own
        if attack := _WEAPON.match(line.text):
            self.weapons.add(attack[1])
        if entrance := _ENTRANCE.fullmatch(line.text):
            several = _SEVERAL.fullmatch(entrance[1])
            kind = _NUMBER.sub("", several[1] if several else entrance[1])
            (self.own_entrants if is_own else self.other_entrants).add(kind)
        elif is_own or is_stand_in(line.member_id):
            return
        elif not (line.text.startswith(_ARRIVALS) or " acts: " in line.text or _LIFTED.fullmatch(line.text)):
            words = _LAID.findall(line.text) + _RESISTED.findall(line.secret_text or line.text)
            self._others_words.update(map(str.casefold, words))

    def may_stay(self, words: str) -> bool:
        """Whether that condition, spell or type of damage is a usual one, or another member has typed it too."""
        return words.casefold() in self._others_words


class CombatLogRedaction:
    """Give it the lines in order, with the member's characters and monsters already renamed."""

    def __init__(self, words: CombatWords) -> None:
        self._words = words
        self._hit_waits = self._hit_has_waited = False
        """A hit that waits for a parry has its damage in a later line, which is under the defender."""
        self.set_names(())

    def set_names(self, shared_names: Collection[str]) -> None:
        """Those of the member's that may not have been replaced, since someone else has them too."""
        theirs = rf"(?:{'|'.join(map(re.escape, [FORMER_MEMBER, UNNAMED_MONSTER, *shared_names]))})(?: \d+)?"
        self._attacks = re.compile(rf"{theirs} (?:critically hits|hits|misses) ")
        self._acts = re.compile(rf"{theirs} acts: ")
        self._weapons = {
            re.compile(rf"^({theirs} picks up the ).*"): r"\1weapon, instead of an attack.",
            re.compile(rf"^The .+ of ({theirs} (?:is sundered|falls to the ground)\.)$"): r"The weapon of \1",
        }
        self._sundered = re.compile(rf"\. The (?:(?! was sundered\.).)+ of ({theirs} was sundered)(?=\.)")

    def summary(self, text: str) -> str:
        return self._sundered.sub(r". The weapon of \1", text)

    def line(self, line: Written) -> Written | None:
        """`None` if nothing is left of it."""
        # Words that stayed for this member's sake when another left must go now.
        is_own = line.member_id == self._words.member or is_stand_in(line.member_id)
        if self._acts.match(line.text) or (is_own and " acts: " in line.text):
            return None
        text, secret_text = (text and self._text(text, is_own) for text in (line.text, line.secret_text))
        if _ATTACK.match(line.text):
            is_theirs = is_own or bool(self._attacks.match(line.text))
            self._hit_waits = is_theirs and " hits " in line.text and not _LANDED.search(line.text)
            self._hit_has_waited |= self._hit_waits
        elif line.text == "The DM took back the last action.":
            self._hit_waits = self._hit_has_waited
        elif _TAKEN.match(line.text):
            self._hit_waits = False
        return line._replace(text=text, secret_text=secret_text)

    def _text(self, text: str, is_own: bool) -> str:
        if is_own:  # The dice follow the sentence, and may have tags.
            sentence, dice, _ = text.partition(". (")
            text = sentence + dice[:1]
        if self._attacks.match(text) and (attack := _ATTACK.match(text)):
            damage = _DAMAGE.match(text.partition(". (")[0], attack.end())
            return f"{attack[0]}weapon{f' for {damage[1]} damage' if damage else ''}."
        for pattern, replacement in self._weapons.items():
            text = pattern.sub(replacement, text)
        if (is_own or self._hit_waits) and (taken := _TAKEN.match(text)):
            text = f"{taken[0]}damage."
        patterns = [_LIFTED, _CONCENTRATED, _AFFLICTED] if is_own and not text.startswith(_ARRIVALS) else [_LIFTED]
        # The earliest, since what follows it was typed and may look like any of the others.
        found = min(filter(None, (each.fullmatch(text) for each in patterns)), key=_end_of_subject, default=None)
        if found and not (self._words.may_stay(found[2]) or _NO_CONDITION.fullmatch(found[2])):
            return f"{found[1]}{REMOVED}{found[3]}"
        return text


def _end_of_subject(found: re.Match[str]) -> int:
    return len(found[1].removesuffix("no longer "))


def redact_combat(combat: Combat, words: CombatWords, monsters: set[str], *, was_dm: bool) -> None:
    """For a fight that goes on without the member. Its numbers stay as they are."""
    combat.story, combat.earlier = [], []
    if combat.hit:
        weapon = combat.hit.weapon
        combat.hit = replace(combat.hit, weapon=replace(weapon, damage=_TAG.sub("", weapon.damage)))
    for one in (*combat.combatants, *combat.cleared):
        one.conditions = [each if words.may_stay(each.name) else replace(each, name=REMOVED) for each in one.conditions]
        if one.concentration and not words.may_stay(one.concentration):
            one.concentration = REMOVED
        one.affinities = {kind: affinity for kind, affinity in one.affinities.items() if words.may_stay(kind)}
        # Older declarations have no author. Only its player or a DM can declare for a combatant.
        if one.declared and (one.declared.author == words.member or (was_dm and one.declared.author is None)):
            one.declared = replace(one.declared, words="", author=None)
        if one.player is None and _NUMBER.sub("", one.kind) in monsters - words.other_entrants:
            _rename_monster(combat, one)


def _rename_monster(combat: Combat, monster: Combatant) -> None:
    names = {attack.name: f"Attack {number}" for number, attack in enumerate(monster.attacks, 1)}

    def renamed(attack: Attack) -> Attack:
        # A part of the body is known by its name, and must stay one that cannot be dropped.
        name = names.get(attack.name, "Attack") + " (unarmed)" * attack.natural
        return replace(attack, name=name, damage_type=attack.damage_type * (attack.damage_type in DAMAGE_TYPES))

    def usual(types: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in types if each in DAMAGE_TYPES)

    if combat.hit and combat.hit.attacker == monster.id:
        combat.hit = replace(combat.hit, weapon=renamed(combat.hit.weapon))
    attacks = {attack.name: renamed(attack) for attack in monster.attacks}
    monster.wielding = attacks[monster.wielding].name if monster.wielding in attacks else ""
    monster.dropped = [attacks[name].name for name in monster.dropped]
    monster.broken = [attacks[name].name for name in monster.broken]
    monster.name, monster.kind, profile = f"{UNNAMED_MONSTER} {monster.id}", UNNAMED_MONSTER, monster.profile
    monster.profile = replace(
        profile,
        attacks=tuple(attacks.values()),
        skills={},
        hp_dice="",
        resists=usual(profile.resists),
        immune=usual(profile.immune),
        vulnerable=usual(profile.vulnerable),
    )
