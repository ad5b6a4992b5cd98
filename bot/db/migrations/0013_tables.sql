CREATE TABLE random_tables (
    id BIGINT PRIMARY KEY, -- new at each replacement
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    hidden BIGINT NOT NULL,
    summary TEXT NOT NULL,
    size BIGINT NOT NULL, -- of the body, which lists never read
    refers_to TEXT NOT NULL, -- JSON: the key of each table that its rows name, and the line that does
    source TEXT NOT NULL, -- as its author wrote it; empty if a form could not hold that
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX random_tables_by_name ON random_tables (server_id, name_key);

-- A member's last table that was not saved: it waits to be mended, or for leave to replace another.
CREATE TABLE table_drafts (
    server_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    id BIGINT NOT NULL,
    kept_at BIGINT NOT NULL,
    name TEXT NOT NULL,
    hidden BIGINT, -- NULL keeps what the old table had
    source TEXT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);
CREATE INDEX table_drafts_by_age ON table_drafts (kept_at);
