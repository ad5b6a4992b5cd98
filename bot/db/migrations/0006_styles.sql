-- How a fighter appears in the ring.
CREATE TABLE styles (
    fighter_id BIGINT PRIMARY KEY REFERENCES fighters (id),
    server_id BIGINT NOT NULL,
    entrance TEXT NOT NULL,
    victory TEXT NOT NULL,
    portrait TEXT NOT NULL -- a PNG in base64, since Discord's links to uploads expire; or empty
);
