-- When a server's nights, tournaments and notices next need looking after.
CREATE TABLE wakeups (
    server_id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL
);
CREATE INDEX wakeups_by_time ON wakeups (at);

-- What is still to be said or done in Discord. It is written with its cause, and deleted once delivered.
CREATE TABLE errands (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX errands_by_server ON errands (server_id, id);

-- Where a night or tournament of the same id takes place, until its last board has been shown.
CREATE TABLE venues (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX venues_by_server ON venues (server_id);

CREATE TABLE schedules (
    server_id BIGINT PRIMARY KEY,
    document TEXT NOT NULL
);

CREATE TABLE tournaments (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    document TEXT NOT NULL,
    ended_at BIGINT,
    winner_id BIGINT REFERENCES fighters (id)
);
CREATE INDEX tournaments_by_server ON tournaments (server_id, id);
CREATE UNIQUE INDEX tournaments_one_at_a_time ON tournaments (server_id) WHERE ended_at IS NULL;

CREATE TABLE host_log (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    host_id BIGINT, -- none for the bot
    what TEXT NOT NULL,
    why TEXT NOT NULL,
    member_id BIGINT, -- whom it concerns
    fighter_id BIGINT REFERENCES fighters (id),
    points BIGINT NOT NULL -- a correction to that fighter's rank points
);
CREATE INDEX host_log_by_server ON host_log (server_id, id);
CREATE INDEX host_log_by_fighter ON host_log (fighter_id) WHERE fighter_id IS NOT NULL;

CREATE TABLE bars (
    server_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);

-- The audience's votes for the roleplay purse.
CREATE TABLE votes (
    match_id BIGINT NOT NULL REFERENCES matches (id),
    fighter_id BIGINT NOT NULL REFERENCES fighters (id),
    voter_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    PRIMARY KEY (match_id, fighter_id, voter_id)
);
