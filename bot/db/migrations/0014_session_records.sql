-- Everyone who has had a seat, for the recap. A row outlives both the seat and the character.
CREATE TABLE session_cast (
    session_id BIGINT NOT NULL REFERENCES sessions (id),
    character_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    xp BIGINT NOT NULL, -- awarded in this session
    gold BIGINT NOT NULL,
    PRIMARY KEY (session_id, character_id)
);

CREATE TABLE session_calls (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions (id),
    server_id BIGINT NOT NULL,
    document TEXT NOT NULL
);

-- A player's secret roll, as the DM will see it on opening.
CREATE TABLE session_envelopes (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions (id),
    server_id BIGINT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX sessions_by_server ON sessions (server_id, id);
