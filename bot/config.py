"""The operator's settings."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    token: SecretStr | None = None
    database: str = "critfizzle.db"
    api_base: str | None = None
    gateway_url: str | None = None
    rate_limit: int = Field(240, ge=0)
    shard_count: int | None = Field(None, ge=1)
    shard_ids: list[int] | None = None
