"""The Arena: challenges, fights, bets, nights, replays, standings, and a newcomer's first fighter."""
