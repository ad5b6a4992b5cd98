-- Each member's part in a rated game of Pig. A season's rating is the starting one plus these changes.
CREATE TABLE pig_results (
    match_id BIGINT NOT NULL REFERENCES matches (id),
    member_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    season BIGINT NOT NULL,
    won BIGINT NOT NULL,
    rating BIGINT NOT NULL, -- after the game
    change BIGINT NOT NULL,
    PRIMARY KEY (match_id, member_id)
);
CREATE INDEX pig_results_by_member ON pig_results (server_id, season, member_id);

-- The latest rematch offered for a game, so that two players who both ask for one end up at the same table.
CREATE TABLE pig_rematches (
    match_id BIGINT PRIMARY KEY REFERENCES matches (id),
    server_id BIGINT NOT NULL,
    rematch_id BIGINT NOT NULL REFERENCES matches (id)
);
