-- Running totals and indexes, so that a table or a search costs the same however long the history is.

ALTER TABLE guilds ADD COLUMN wins BIGINT NOT NULL DEFAULT 0;
ALTER TABLE guilds ADD COLUMN losses BIGINT NOT NULL DEFAULT 0;
UPDATE guilds SET
    wins = (SELECT COUNT(*) FROM bouts WHERE guild_id = guilds.id AND result = 'win'),
    losses = (SELECT COUNT(*) FROM bouts WHERE guild_id = guilds.id AND result = 'loss');
CREATE INDEX guilds_by_standing ON guilds (server_id, wins DESC, losses, id) WHERE disbanded_at IS NULL;

-- The sums of a member's pig_results in a season.
CREATE TABLE pig_records (
    server_id BIGINT NOT NULL,
    season BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    gained BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    games BIGINT NOT NULL,
    match_id BIGINT NOT NULL REFERENCES matches (id), -- the latest
    PRIMARY KEY (server_id, season, member_id)
);
INSERT INTO pig_records
    SELECT server_id, season, member_id, SUM(change), SUM(won), COUNT(*), MAX(match_id)
    FROM pig_results GROUP BY server_id, season, member_id;
CREATE INDEX pig_records_by_standing ON pig_records (server_id, season, gained DESC, games DESC, member_id);

CREATE INDEX drill_bests_by_standing ON drill_bests (server_id, score DESC, set_at, match_id);
CREATE INDEX match_players_by_age ON match_players (server_id, match_id, name_key);
CREATE INDEX match_players_by_name ON match_players (server_id, name_key, match_id);
