-- For a line of a fight: the text in it that members typed, as JSON. NULL for other lines, and for older ones.
ALTER TABLE session_log ADD COLUMN quotes TEXT;
