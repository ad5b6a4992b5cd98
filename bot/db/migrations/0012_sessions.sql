CREATE TABLE sessions (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    dm_id BIGINT NOT NULL,
    title TEXT NOT NULL,
    options TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    paused_at BIGINT,
    ended_at BIGINT
);
CREATE UNIQUE INDEX sessions_one_a_channel ON sessions (server_id, channel_id) WHERE ended_at IS NULL;

CREATE TABLE session_players (
    session_id BIGINT NOT NULL REFERENCES sessions (id),
    member_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    character_id BIGINT NOT NULL REFERENCES characters (id) ON DELETE CASCADE,
    PRIMARY KEY (session_id, member_id)
);
CREATE INDEX session_players_by_character ON session_players (character_id);

CREATE TABLE session_log (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions (id),
    server_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    member_id BIGINT NOT NULL, -- who acted
    kind TEXT NOT NULL,
    text TEXT NOT NULL, -- as the players may read it; empty if they may not
    secret_text TEXT NOT NULL -- as the DM reads it; empty if that is the same
);
CREATE INDEX session_log_by_session ON session_log (session_id, id);
