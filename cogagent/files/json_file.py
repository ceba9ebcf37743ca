"""Reads JSON, and says where a file is damaged."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from cogagent.errors import InputError
from cogagent.files.text_file import read_text

MAX_BYTES = 1_000_000_000


class Shape(BaseModel):
    """The entries of a stored file on which its readers rely. It may have others."""

    model_config = ConfigDict(strict=True, defer_build=True)

    @classmethod
    def check(cls, data: Any, path: Path) -> dict[str, Any]:
        """The data as it is, if it has this shape."""
        if not isinstance(data, dict):
            raise InputError(f"{path}: damaged: expected keys with values")
        try:
            cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{path}: damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
        return data


def read_json(path: Path, max_bytes: float = MAX_BYTES) -> Any:
    """The value in a file."""
    return parse_json(read_text(path, max_bytes), path)


def parse_json(text: str, path: Path) -> Any:
    """The value in a file's text."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: damaged, or not JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: a number has too many digits") from error
