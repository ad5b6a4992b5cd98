-- A server with no row here follows the standard ruleset.
CREATE TABLE imported_rulesets (
    server_id BIGINT PRIMARY KEY,
    source TEXT NOT NULL
);

-- The latest upload, until a manager confirms it.
CREATE TABLE pending_rulesets (
    server_id BIGINT PRIMARY KEY,
    source TEXT NOT NULL
);
