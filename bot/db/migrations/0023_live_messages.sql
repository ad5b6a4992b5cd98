-- A card that several members change. A call card has a row only until its changes are shown, a party card for as long
-- as its session lasts, and a combat tracker for as long as its fight does.
CREATE TABLE live_messages (
    id BIGINT NOT NULL, -- of the session or the call
    kind TEXT NOT NULL,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT,
    changes BIGINT NOT NULL, -- how many are not shown yet
    changed_at BIGINT NOT NULL, -- when the first of those was made
    PRIMARY KEY (id, kind)
);

-- From here on, combats.message_id is not used.
INSERT INTO live_messages
SELECT sessions.id, 'tracker', sessions.server_id, sessions.channel_id, combats.message_id, 0, 0
FROM combats JOIN sessions ON sessions.id = combats.session_id;
