-- The names and typed text in a line, as JSON, so that a deletion need not parse it. NULL for older lines.
ALTER TABLE session_log ADD COLUMN quotes TEXT;
