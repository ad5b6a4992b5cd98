-- A rating belongs to the member, so that a new fighter brings no new one.
CREATE TABLE ratings (
    server_id BIGINT NOT NULL,
    season BIGINT NOT NULL, -- four times the year, plus the quarter from 0
    member_id BIGINT NOT NULL,
    fighter_id BIGINT NOT NULL REFERENCES fighters (id), -- the last that the member fought with
    rating BIGINT NOT NULL,
    fights BIGINT NOT NULL,
    rivals BIGINT NOT NULL, -- the different members met
    PRIMARY KEY (server_id, season, member_id)
);
CREATE INDEX ratings_by_standing ON ratings (server_id, season, rating DESC, fights DESC, member_id);

-- Who has held the title. The last reign runs until `ends_at`, and each defence puts that off.
CREATE TABLE reigns (
    id BIGINT PRIMARY KEY,
    server_id BIGINT NOT NULL,
    fighter_id BIGINT NOT NULL REFERENCES fighters (id),
    began_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    defences BIGINT NOT NULL,
    last_rival_id BIGINT -- a member
);
CREATE INDEX reigns_by_server ON reigns (server_id, id);

-- The Discord role that the bot has given a member for rank.
CREATE TABLE rank_roles (
    server_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    role_id BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);
