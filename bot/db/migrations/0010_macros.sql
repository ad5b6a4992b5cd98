CREATE TABLE macros (
    id BIGINT PRIMARY KEY, -- new at each replacement
    scope TEXT NOT NULL CHECK (scope IN ('personal', 'server')),
    holder_id BIGINT NOT NULL, -- a user or a server, by the scope
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    expression TEXT NOT NULL
);
CREATE UNIQUE INDEX macros_by_name ON macros (scope, holder_id, name_key);

-- What a button must remember and has no room for in its id. Old rows make way for new ones.
CREATE TABLE long_texts (
    digest TEXT NOT NULL,
    user_id BIGINT NOT NULL,
    body TEXT NOT NULL,
    kept_at BIGINT NOT NULL,
    PRIMARY KEY (digest, user_id)
);
CREATE INDEX long_texts_by_user ON long_texts (user_id, kept_at);
CREATE INDEX long_texts_by_age ON long_texts (kept_at);
