-- A session has one fight at a time. Its row goes when it ends, and the session's log keeps what happened.
CREATE TABLE combats (
    session_id BIGINT PRIMARY KEY REFERENCES sessions (id),
    id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    state TEXT NOT NULL,
    message_id BIGINT -- the live tracker
);

-- The states before the last actions, for undo.
CREATE TABLE combat_history (
    id BIGINT PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES combats (session_id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX combat_history_by_session ON combat_history (session_id, id);

-- A monster belongs to the member who saved it, and nobody else sees it.
CREATE TABLE monsters (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    block TEXT NOT NULL, -- as it was typed
    sheet TEXT NOT NULL
);
CREATE UNIQUE INDEX monsters_by_name ON monsters (server_id, owner_id, name_key);
