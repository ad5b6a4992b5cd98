-- Which process serves each shard. One that runs them all has shard 0 of 1.
CREATE TABLE shard_leases (
    shard_id BIGINT NOT NULL,
    shard_count BIGINT NOT NULL,
    holder BIGINT, -- a number that the process drew; none once it has stopped
    renewals BIGINT NOT NULL,
    connected_at BIGINT, -- when members could last reach it
    PRIMARY KEY (shard_id, shard_count)
);

-- When the match was called off because its record is damaged. Its other columns and its log stay as they were found.
ALTER TABLE matches ADD COLUMN called_off_at BIGINT;
-- The step whose turn has already been restarted because its board had to be posted again.
ALTER TABLE matches ADD COLUMN restarted_step BIGINT;
