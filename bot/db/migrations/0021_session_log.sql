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

-- A private roll on a table used to reach the DM's copy even if the roller had no seat. Such a line is now withheld
-- from every copy of the log, and only the roller's own export has it.
ALTER TABLE session_log ADD COLUMN withheld BIGINT NOT NULL DEFAULT 0;
UPDATE session_log SET withheld = 1
WHERE kind = 'table' AND text = ''
    AND NOT EXISTS (
        SELECT 1 FROM sessions WHERE sessions.id = session_log.session_id AND sessions.dm_id = session_log.member_id
    )
    -- The roller had not yet started the session, taken it over, joined it or fought.
    AND NOT EXISTS (
        SELECT 1 FROM session_log AS other
        WHERE other.session_id = session_log.session_id AND other.member_id = session_log.member_id
            AND other.kind IN ('session', 'combat') AND other.id < session_log.id
    )
    -- /combat start makes a DM, and /combat join gives a seat, with no such line. So it takes a later joining, or
    -- no sign of the roller at all.
    AND (
        EXISTS (
            SELECT 1 FROM session_log AS other
            WHERE other.session_id = session_log.session_id AND other.member_id = session_log.member_id
                AND other.kind = 'session' AND other.text LIKE '% joins as %'
        )
        OR NOT EXISTS (
            SELECT 1 FROM session_log AS other
            WHERE other.session_id = session_log.session_id AND other.member_id = session_log.member_id
                AND other.kind = 'combat'
        ) AND NOT EXISTS (
            SELECT 1 FROM session_cast AS part
            WHERE part.session_id = session_log.session_id AND part.member_id = session_log.member_id
        )
    );
