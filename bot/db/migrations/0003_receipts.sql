-- What a ledger entry paid for. It holds the name, not the key, since a server's ruleset can drop the ware.
CREATE TABLE receipts (
    entry_id BIGINT PRIMARY KEY REFERENCES ledger (id),
    server_id BIGINT NOT NULL,
    ware TEXT NOT NULL
);
