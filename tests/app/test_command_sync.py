from copy import deepcopy

import pytest

from bot.app.command_sync import differ

# As discord.py writes them.
OURS = [
    {
        "type": 1, "name": "host", "description": "Run a night", "nsfw": False, "dm_permission": True,
        "default_member_permissions": 32, "contexts": [0, 1], "integration_types": [0],
        "options": [
            {"type": 1, "name": "close", "description": "End it", "options": []},
            {"type": 1, "name": "open", "description": "Begin it", "options": [
                {"type": 4, "name": "purse", "description": "Gold", "required": True, "min_value": 0},
                {"type": 3, "name": "pace", "description": "Speed", "required": False,
                 "choices": [{"name": "Slow", "value": "slow"}]},
            ]},
        ],
    },
    {
        "type": 1, "name": "help", "description": "Explain", "nsfw": False, "dm_permission": True,
        "default_member_permissions": None, "contexts": [0], "integration_types": [0], "options": [],
    },
    {
        "type": 2, "name": "Challenge", "nsfw": False, "dm_permission": True,
        "default_member_permissions": None, "contexts": [0], "integration_types": [0],
    },
]  # fmt: skip

# The same, in the shape of Discord's documented reply: fields added, defaults dropped, order and types changed.
ADDED = {"id": "1", "application_id": "2", "version": "3", "name_localizations": None, "dm_permission": False}
THEIRS = [
    {
        **ADDED, "type": 2, "name": "Challenge", "description": "", "nsfw": False,
        "default_member_permissions": None, "contexts": [0], "integration_types": [0],
    },
    {
        **ADDED, "type": 1, "name": "help", "description": "Explain", "description_localized": "Explain",
        "default_member_permissions": None, "contexts": [0], "integration_types": [0],
    },
    {
        **ADDED, "type": 1, "name": "host", "description": "Run a night", "nsfw": False,
        "default_member_permissions": "32", "contexts": [1, 0], "integration_types": [0],
        "options": [
            {"type": 1, "name": "close", "description": "End it", "description_localizations": None},
            {"type": 1, "name": "open", "description": "Begin it", "options": [
                {"type": 4, "name": "purse", "description": "Gold", "required": True, "min_value": 0.0},
                {"type": 3, "name": "pace", "description": "Speed", "autocomplete": False,
                 "choices": [{"name": "Slow", "name_localizations": None, "value": "slow"}]},
            ]},
        ],
    },
]  # fmt: skip

HOST, HELP = (0,), (1,)
PURSE, PACE = ((*HOST, "options", 1, "options", number) for number in (0, 1))


def test_discords_own_spelling_is_no_difference():
    assert not differ(OURS, THEIRS)


def test_a_command_added_or_removed():
    assert differ(OURS, THEIRS[1:])
    assert differ(OURS[1:], THEIRS)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (HELP, {"name": "manual"}),
        (HELP, {"description": "Explain all"}),
        (HELP, {"nsfw": True}),
        (HELP, {"default_member_permissions": 0}),
        (HELP, {"contexts": [0, 1]}),
        (HELP, {"integration_types": [0, 1]}),
        (HOST, {"default_member_permissions": None}),
        (HOST, {"options": OURS[0]["options"][::-1]}),
        (PURSE, {"type": 10}),
        (PURSE, {"required": False}),
        (PURSE, {"min_value": None}),
        (PURSE, {"max_value": 0}),
        (PURSE, {"autocomplete": True}),
        (PACE, {"min_length": 1}),
        (PACE, {"max_length": 9}),
        (PACE, {"channel_types": [0]}),
        ((*PACE, "choices", 0), {"value": "slower"}),
    ],
)
def test_any_change_of_ours_is_a_difference(path, change):
    node = changed = deepcopy(OURS)
    for step in path:
        node = node[step]
    node.update(change)
    assert differ(changed, THEIRS)
