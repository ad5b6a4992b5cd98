-- Each member's best solo minute of the drill.
CREATE TABLE drill_bests (
    server_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    match_id BIGINT NOT NULL REFERENCES matches (id),
    score BIGINT NOT NULL,
    set_at BIGINT NOT NULL,
    PRIMARY KEY (server_id, member_id)
);
