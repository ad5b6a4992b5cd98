-- How much each member has added to a session's log. Those with no seat share the row whose member is 0.
CREATE TABLE session_log_usage (
    session_id BIGINT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    size BIGINT NOT NULL, -- in bytes
    left_out BIGINT NOT NULL, -- entries for which there was no room
    PRIMARY KEY (session_id, member_id)
);
CREATE INDEX session_log_usage_by_member ON session_log_usage (member_id);

-- The makers of the tables whose rows a line quotes; 0 for a built-in table.
CREATE TABLE session_log_authors (
    line_id BIGINT NOT NULL REFERENCES session_log (id) ON DELETE CASCADE,
    member_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    PRIMARY KEY (line_id, member_id)
);
CREATE INDEX session_log_authors_by_member ON session_log_authors (member_id, server_id);

CREATE INDEX session_log_by_kind ON session_log (session_id, kind, id);

-- A hidden table does not reserve its name, since refusing the name would give the table away.
DROP INDEX random_tables_by_name;
CREATE UNIQUE INDEX random_tables_by_owner ON random_tables (server_id, owner_id, name_key);
CREATE UNIQUE INDEX random_tables_open_by_name ON random_tables (server_id, name_key) WHERE hidden = 0;
