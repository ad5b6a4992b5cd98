-- What outlives a member's deletion, so that deleting gains them nothing. There is no row if there is nothing to keep.
CREATE TABLE departures (
    server_id BIGINT NOT NULL,
    member_hash TEXT NOT NULL,
    fighters_made BIGINT NOT NULL,
    debt BIGINT NOT NULL,
    barred_until BIGINT NOT NULL,
    meetings BIGINT NOT NULL, -- their most ranked duels of late with any one member
    meetings_until BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_hash)
);

-- A deletion that is under way. The member's stand-ins follow from the salt, which goes with this row.
CREATE TABLE deletions (
    member_id BIGINT PRIMARY KEY,
    salt TEXT NOT NULL
);

-- An envelope is written straight after its roll's line in the log.
ALTER TABLE session_envelopes ADD COLUMN member_id BIGINT;
UPDATE session_envelopes SET member_id = (
    SELECT l.member_id FROM session_log l
    WHERE l.session_id = session_envelopes.session_id AND l.kind = 'secret' AND l.id < session_envelopes.id
    ORDER BY l.id DESC LIMIT 1
);

CREATE INDEX session_envelopes_by_member ON session_envelopes (member_id);
CREATE INDEX session_log_by_member ON session_log (member_id, server_id, session_id);
CREATE INDEX session_cast_by_member ON session_cast (member_id);
CREATE INDEX session_calls_by_session ON session_calls (session_id);
CREATE INDEX votes_by_voter ON votes (voter_id);
