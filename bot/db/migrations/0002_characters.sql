CREATE TABLE characters (
    id BIGINT PRIMARY KEY, -- new at each reroll
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    sheet TEXT NOT NULL,
    active BIGINT NOT NULL,
    rolled_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX characters_by_name ON characters (server_id, owner_id, name_key);
CREATE UNIQUE INDEX characters_one_active ON characters (server_id, owner_id) WHERE active = 1;

-- How often a member has rolled under a name. It outlives the character, so that deleting hides no reroll.
CREATE TABLE character_rolls (
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    name_key TEXT NOT NULL,
    rolls BIGINT NOT NULL,
    PRIMARY KEY (server_id, owner_id, name_key)
);
