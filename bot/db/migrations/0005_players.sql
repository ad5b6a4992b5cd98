-- Who played in a finished match of any game, under the name that they had then. The computer's id is below zero.
CREATE TABLE match_players (
    match_id BIGINT NOT NULL REFERENCES matches (id),
    seat BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX match_players_by_player ON match_players (server_id, player_id);
