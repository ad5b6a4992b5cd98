from tests.cogs.server import Answer, controls_of


async def test_every_calculator_works_in_a_direct_message(server):
    loner = server.env.create_user("loner")
    for command, options, words in [
        ("weapon", {"mult": "0,2709"}, "**1d6-1**"),
        ("item", {"description": "keen longsword +2"}, "18,315 gp"),
        ("cr", {"levels": 6, "base_cr": "5", "hit_dice": 6, "nonassociated": True}, "CR 8"),
        ("encounter", {"crs": "4 x 1/2"}, "EL 3"),
        ("item", {"description": "+6 dagger"}, "+1 to +5"),
    ]:
        assert words in Answer(await loner.slash(f"calc {command}", **options)).text

    async def use(answer, index, *values):
        [message] = answer.messages
        control = controls_of(message)[index].custom_id
        if values:
            return Answer(await loner.select(message, values, custom_id=control))
        return Answer(await loner.click(message, custom_id=control))

    assert "Page 2" in (await use(Answer(await loner.slash("calc weapon", st=12)), -1)).text
    flanking = await use(Answer(await loner.slash("calc sneak", level=3)), 0, "1")
    assert "Sneak attack: +2d6" in flanking.text
    assert "damage** = sneak" in (await use(flanking, -1)).text
    built = Answer(await loner.slash("calc construct", power=9, hit_dice=19, slots="3C"))
    for _ in range(3):
        built = await use(built, 2, "y")
    for words in ("19 HD × 5.5, rounded down", "Power resistance 34", "Metapsionic cap 16", "is legal"):
        assert words in built.text
