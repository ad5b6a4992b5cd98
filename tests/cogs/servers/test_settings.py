import pytest
import simcord


async def test_settings_change_one_thing_and_survive_a_restart(server, host):
    await host.slash("settings arena", pace="Roleplay")
    await host.slash("settings arena", rest=False)
    await host.slash("settings area", name="games", enabled=False)
    await server.restart()
    shown = await host.slash("settings show")
    assert shown.private
    for line in ("Pace: **roleplay**", "knockout: **off**", "Games: **off**", "Dice: **on**", "**any time**"):
        assert line in shown.text


async def test_settings_are_for_managers(ada):
    with pytest.raises(simcord.SetupError):
        await ada.slash("settings show")
