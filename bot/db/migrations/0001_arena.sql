-- Times are seconds since 1970, UTC. Flags are 0 or 1. Documents are JSON.

CREATE TABLE critfizzle_schema (version BIGINT NOT NULL);
INSERT INTO critfizzle_schema VALUES (1);

CREATE TABLE settings (
    server_id BIGINT PRIMARY KEY,
    document TEXT NOT NULL
);

CREATE TABLE rulesets (
    server_id BIGINT NOT NULL,
    hash TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (server_id, hash)
);

CREATE TABLE matches (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    game TEXT NOT NULL,
    revision BIGINT NOT NULL, -- of the game's code when the match began
    ruleset_hash TEXT,
    seed TEXT NOT NULL,
    opening TEXT NOT NULL, -- the state before the first action
    state TEXT NOT NULL,
    version BIGINT NOT NULL, -- the number of actions so far
    dice_drawn BIGINT NOT NULL,
    deadline BIGINT,
    page BIGINT NOT NULL,
    shown_page BIGINT, -- the page that the message below holds
    channel_id BIGINT NOT NULL,
    parent_id BIGINT, -- of the channel, when that is a thread
    message_id BIGINT,
    created_at BIGINT NOT NULL,
    ended_at BIGINT,
    sequel_id BIGINT, -- the match that carries on from this one's end
    FOREIGN KEY (server_id, ruleset_hash) REFERENCES rulesets (server_id, hash)
);
CREATE INDEX matches_by_deadline ON matches (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX matches_with_unshown_end ON matches (id) WHERE deadline IS NULL AND page <> COALESCE(shown_page, -1);

CREATE TABLE match_log (
    match_id BIGINT NOT NULL REFERENCES matches (id),
    version BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    action TEXT NOT NULL,
    events TEXT NOT NULL,
    dice TEXT NOT NULL, -- [[n, sides, face], ...]
    PRIMARY KEY (match_id, version)
);

-- An account has the id of its owner: a fighter, a guild, a tournament, or a match for its bets. The Arena's is 0.
-- A balance below zero is a debt.
CREATE TABLE accounts (
    server_id BIGINT NOT NULL,
    id BIGINT NOT NULL,
    balance BIGINT NOT NULL,
    PRIMARY KEY (server_id, id)
);

CREATE TABLE ledger (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    payer BIGINT NOT NULL,
    payee BIGINT NOT NULL,
    amount BIGINT NOT NULL CHECK (amount > 0),
    reason TEXT NOT NULL,
    match_id BIGINT REFERENCES matches (id),
    FOREIGN KEY (server_id, payer) REFERENCES accounts (server_id, id),
    FOREIGN KEY (server_id, payee) REFERENCES accounts (server_id, id)
);
CREATE INDEX ledger_by_payer ON ledger (payer, id);
CREATE INDEX ledger_by_payee ON ledger (payee, id);
CREATE UNIQUE INDEX ledger_pays_once ON ledger (match_id, reason, payer, payee) WHERE match_id IS NOT NULL;

CREATE TABLE nights (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    opens_at BIGINT NOT NULL, -- the call for fights
    ends_at BIGINT NOT NULL,
    reported BIGINT NOT NULL,
    fight_list TEXT NOT NULL
);
CREATE INDEX nights_by_end ON nights (server_id, ends_at);
CREATE INDEX nights_unreported ON nights (server_id) WHERE reported = 0;

CREATE TABLE fighters (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    build TEXT NOT NULL, -- class, kit and bonus points
    rank_points BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    active BIGINT NOT NULL,
    match_id BIGINT REFERENCES matches (id), -- the fight that the fighter is in
    resting_night_id BIGINT REFERENCES nights (id),
    created_at BIGINT NOT NULL,
    retired_at BIGINT
);
CREATE INDEX fighters_by_owner ON fighters (server_id, owner_id);
CREATE UNIQUE INDEX fighters_by_name ON fighters (server_id, name_key) WHERE retired_at IS NULL;
CREATE UNIQUE INDEX fighters_one_active ON fighters (server_id, owner_id) WHERE active = 1;
CREATE INDEX fighters_by_standing ON fighters (server_id, rank_points DESC, wins DESC, losses, id)
    WHERE retired_at IS NULL;

-- A fighter's part in a fight, from Accept on. A cancelled fight leaves none.
CREATE TABLE bouts (
    match_id BIGINT NOT NULL REFERENCES matches (id),
    fighter_id BIGINT NOT NULL REFERENCES fighters (id),
    server_id BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    accepted_at BIGINT NOT NULL,
    ranked BIGINT NOT NULL, -- only a duel is
    staked_group BIGINT NOT NULL,
    night_id BIGINT REFERENCES nights (id), -- the night that called the fight
    rank_points BIGINT NOT NULL, -- before the fight
    result TEXT, -- win, loss or draw
    points BIGINT NOT NULL,
    PRIMARY KEY (match_id, fighter_id)
);
CREATE INDEX bouts_by_owner ON bouts (server_id, owner_id, accepted_at);
CREATE INDEX bouts_by_night ON bouts (night_id) WHERE night_id IS NOT NULL;
