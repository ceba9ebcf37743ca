"""Loads a pretrained Hugging Face model, by its name on the hub or from a local folder. No code of its own is run."""

from pathlib import Path
from typing import Any

from cogagent.errors import InputError, require


def load_model(name: str | Path, kind: str = "AutoModel", setting: str = "the model's setting", **options: Any) -> Any:
    """A model in evaluation mode, from safetensors weights. ``kind`` names a class of ``transformers``.

    ``setting`` tells the user, in an error, where a local folder can be named instead.
    """
    require("torch", "neural")
    return _load(name, kind, setting, use_safetensors=True, **options).eval()


def load_tokenizer(name: str | Path, setting: str = "the model's setting") -> Any:
    """A model's tokenizer."""
    return _load(name, "AutoTokenizer", setting)


def identity(name: str | Path) -> str:
    """What a cache of a model's outputs is filed under: its name, or a folder's path and the state of its files."""
    if not (folder := Path(name).expanduser()).is_dir():
        return str(name)
    files = [(each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in folder.iterdir() if each.is_file()]
    return f"{folder.resolve()} {sorted(files)}"


def _load(name: str | Path, kind: str, setting: str, **options: Any) -> Any:
    transformers = require("transformers", "neural")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = Path(name).expanduser()
    if not folder.is_dir() and (folder.is_absolute() or str(name).startswith(".")):
        raise InputError(f"there is no folder {folder}; give a model's folder, or its name on the hub, as {setting}")
    loader = getattr(transformers, kind).from_pretrained

    def read(here: bool) -> Any:
        loaded = loader(str(folder if folder.is_dir() else name), local_files_only=here, **options)
        # Without its files, a tokenizer loads all the same, and reads every word as unknown.
        if kind == "AutoTokenizer" and len(loaded) <= len(loaded.all_special_tokens):
            raise ValueError("its tokenizer has no vocabulary")
        return loaded

    options["trust_remote_code"] = False
    try:
        try:  # A model that is here already costs no request.
            return read(here=True)
        except (OSError, ValueError):
            if folder.is_dir():
                raise
            return read(here=False)
    except Exception as error:  # The hub's client, the tokenizers and safetensors each have errors of their own.
        cause = str(error).strip().partition("\n")[0]
        if folder.is_dir():
            raise InputError(f"{folder} is not a Hugging Face model with safetensors weights: {cause}") from error
        raise InputError(
            f"cannot load the model '{name}' ({cause}). On a machine that reaches huggingface.co, run "
            f"`hf download {name} --local-dir FOLDER`, copy FOLDER here, and give its path as {setting}"
        ) from error
