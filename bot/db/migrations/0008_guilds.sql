-- A disbanded guild keeps its row, for the ledger and old fights, but gives up its name.
CREATE TABLE guilds (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    leader_id BIGINT NOT NULL, -- a member
    tithe BIGINT NOT NULL, -- percent
    founded_at BIGINT NOT NULL,
    disbanded_at BIGINT
);
CREATE UNIQUE INDEX guilds_by_name ON guilds (server_id, name_key) WHERE disbanded_at IS NULL;

CREATE TABLE guild_invitations (
    guild_id BIGINT NOT NULL REFERENCES guilds (id),
    member_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    PRIMARY KEY (guild_id, member_id)
);

ALTER TABLE fighters ADD COLUMN guild_id BIGINT REFERENCES guilds (id);
CREATE INDEX fighters_by_guild ON fighters (guild_id) WHERE guild_id IS NOT NULL;

ALTER TABLE bouts ADD COLUMN guild_id BIGINT REFERENCES guilds (id);
-- The fee that the guild has promised at Accept, until the fight starts.
ALTER TABLE bouts ADD COLUMN guild_owes BIGINT NOT NULL DEFAULT 0;
CREATE INDEX bouts_by_guild ON bouts (guild_id, result) WHERE guild_id IS NOT NULL;
