"""The configs that ship with the package."""

from pathlib import Path

from cogagent import configs


def ready_configs() -> dict[str, Path]:
    """Each ready config's file, by name."""
    return {path.stem: path for path in sorted(Path(configs.__file__).parent.glob("*.yaml"), key=lambda p: p.stem)}
