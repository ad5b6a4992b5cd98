"""The wordings that the commentary picks from. All but the last three follow a fighter's name."""

Phrases = tuple[str, ...]

GRAZE = {
    "melee": (
        "nicks {foe} with the {weapon}",
        "only grazes {foe} with the {weapon}",
        "just clips {foe} with the {weapon}",
    ),
    "missile": ("grazes {foe} with the {weapon}", "wings {foe} with the {weapon}", "stings {foe} with the {weapon}"),
}
HIT = {
    "melee": (
        "hits with the {weapon}",
        "gets the {weapon} through",
        "finds a gap with the {weapon}",
        "lands the {weapon} squarely",
        "catches {foe} with the {weapon}",
    ),
    "missile": (
        "hits with the {weapon}",
        "finds the mark with the {weapon}",
        "aims the {weapon} true",
        "picks out {foe} with the {weapon}",
    ),
}
HEAVY_HIT = {
    "melee": (
        "staggers {foe} with the {weapon}",
        "brings the {weapon} crashing down",
        "sends {foe} reeling with the {weapon}",
    ),
    "missile": (
        "rocks {foe} with the {weapon}",
        "hits dead center with the {weapon}",
        "bowls {foe} over with the {weapon}",
    ),
}
CRITICAL_HIT = (
    "lands a **critical hit** with the {weapon}",
    "stuns the crowd with a **critical hit** of the {weapon}",
    "finds the perfect opening: a **critical hit** with the {weapon}",
)
MISS = {
    "melee": (
        "misses with the {weapon}",
        "swings the {weapon} wide",
        "finds only air with the {weapon}",
        "is a step short with the {weapon}",
    ),
    "missile": (
        "misses with the {weapon}",
        "is wide of the mark with the {weapon}",
        "kicks up sand with the {weapon}",
        "worries only the front row with the {weapon}",
    ),
}
NEAR_MISS = ("misses by a hair with the {weapon}", "is an inch off with the {weapon}")
FUMBLE = (
    "**fumbles** the {weapon}, which costs the next round",
    "**fumbles**, and will spend the next round fetching the {weapon}",
    "**fumbles** and trips over the {weapon}, losing the next round",
)
COUNTER = ("saw it coming, and hits back", "answers at once", "makes {foe} pay")

CAST = ("casts {spell}", "calls up {spell}", "lets loose {spell}", "speaks the words of {spell}")
FIZZLE = (
    "fizzles {spell}",
    "gets only smoke out of {spell}",
    "muddles the words of {spell}",
    "lets {spell} sputter out",
)
CRITFIZZLE = (
    "**critfizzles** {spell}, which costs the next round",
    "**critfizzles** {spell}, and will spend the next round smoldering",
)
DISRUPTED = (
    "is **disrupted** and loses {spell}",
    "is **disrupted** halfway through {spell}",
    "is **disrupted** before finishing {spell}",
)

STEP = {
    "advance": ("advances to melee range", "closes to melee range", "rushes in to melee range"),
    "retreat": ("retreats to missile range", "backs off to missile range", "slips away to missile range"),
}
PASS = ("passes", "waits and watches", "lets the moment pass")
RECOVER = ("spends the round recovering", "is still recovering", "needs the round for recovering")
FALL = ("falls", "goes down", "hits the sand", "crumples")

LEAD_CHANGES = ("{name} takes the lead!", "And now it is {name} in front!", "The tide turns for {name}!")
NEARLY_DOWN = ("{name} is barely standing!", "{name} cannot take much more!", "It looks grim for {name}!")
BOTH_NEARLY_DOWN = ("Either could fall next!", "This could go either way!", "The crowd is on its feet!")
