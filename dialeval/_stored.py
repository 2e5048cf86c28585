"""The base of every record that we write and read back, and the digests and times that they carry."""

from __future__ import annotations

import hashlib
import json
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from evalbase.config.validation import explain
from evalbase.files.jsonl import Record

AnyStored = TypeVar("AnyStored", bound="Stored")


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def read(cls: type[AnyStored], record: Record, version: int) -> AnyStored:
        if (found := record.fields.get("format")) != version:
            raise record.error(f"has format {found!r}; this version reads format {version}")
        try:
            return cls.model_validate(record.fields)
        except ValidationError as error:
            raise record.error(explain(error)[1]) from None


def digest(value: object, length: int = 16) -> str:
    """Stored files hold these, so the method may never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")
