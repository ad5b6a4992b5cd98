"""The ceilings that keep every request quick."""

MAX_LENGTH = 1_000
MAX_NESTING = 50
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_ROLLS = 100
MAX_MACRO_NESTING = 5
# Each modifier is one more pass over a pool that may hold every die.
MAX_MODIFIERS = 20
# Terms and modifiers. The length bounds those that are written, and this those that repeats add.
MAX_REPEATED_TERMS = 3_000
# The first values that are refused, in a total or on the way to one.
TOO_LARGE = 10**18
TOO_LARGE_DENOMINATOR = 10**60

TOO_MANY_DICE = f"That takes more than {MAX_DICE:,} dice, counting repeats, rerolls and explosions, so roll fewer."
TOO_MANY_TERMS = f"That repeats more than {MAX_REPEATED_TERMS:,} terms and modifiers, so repeat it less often."
NUMBER_TOO_LARGE = "That comes to more than 18 digits, so use smaller numbers."
