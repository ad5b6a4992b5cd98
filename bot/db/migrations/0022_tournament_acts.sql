-- The tournament that a host's act names. The first such act is the one that called it.
ALTER TABLE host_log ADD COLUMN tournament_id BIGINT;
-- Its name as `what` quotes it, so that a deletion finds the name even if the tournament's document is damaged.
ALTER TABLE host_log ADD COLUMN tournament_name TEXT;

-- Older rows have both only in their sentence.
UPDATE host_log SET tournament_name = CASE
    -- Without the leading words, and without ", at 20 gp".
    WHEN what LIKE 'called the tournament %, at % gp'
        THEN SUBSTR(what, 23, LENGTH(RTRIM(SUBSTR(what, 1, LENGTH(what) - 3), '0123456789')) - 27)
    WHEN what LIKE 'opened the check-in of %' THEN SUBSTR(what, 24)
    WHEN what LIKE 'started %' THEN SUBSTR(what, 9)
    WHEN what LIKE 'cancelled %, with all fees returned' THEN SUBSTR(what, 11, LENGTH(what) - 34)
END WHERE fighter_id IS NULL;
-- Ids rise with time, and a server has one tournament at a time.
UPDATE host_log SET tournament_id = (
    SELECT MAX(id) FROM tournaments WHERE tournaments.server_id = host_log.server_id AND tournaments.id < host_log.id
) WHERE tournament_name IS NOT NULL;
