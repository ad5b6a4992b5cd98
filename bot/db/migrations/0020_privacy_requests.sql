-- When a departed member's count of fighters and their debt stop mattering.
ALTER TABLE departures ADD COLUMN gold_until BIGINT NOT NULL DEFAULT 0;
-- An older row has no date. A deletion retires and renames the member's fighters, so the server's last such
-- retirement stands for it. 2592000 seconds are 30 days.
UPDATE departures SET gold_until = 2592000 + (
    SELECT COALESCE(MAX(retired_at), 0) FROM fighters
    WHERE fighters.server_id = departures.server_id AND fighters.name = 'Former member'
) WHERE fighters_made > 0 OR debt > 0;

-- A deletion that the operator has asked for on the command line, and that a running bot carries out.
CREATE TABLE deletion_requests (
    id BIGINT PRIMARY KEY,
    scope TEXT NOT NULL CHECK (scope IN ('member', 'server')),
    subject_id BIGINT NOT NULL, -- a member or a server, by the scope; 0 once the request is finished
    status TEXT NOT NULL,
    roles_left BIGINT NOT NULL, -- rank roles that could not be taken back
    finished_at BIGINT
);
