"""The JSON Schema of configs, from which an editor offers completions."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from cogagent import registry
from cogagent.errors import CogagentError
from cogagent.experiments.condition import PARTS, Layout, factory_of
from cogagent.experiments.settings import model_of


class _Lenient(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def function_before_schema(self, schema: Any) -> dict[str, Any]:
        """A setting that is converted first has short forms too, which its type does not show."""
        return {"anyOf": [super().function_before_schema(schema), {}], "additionalProperties": True}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}


def config_schema() -> dict[str, Any]:
    """Covers every kind that is installed. Nothing is required, since a condition may supply it."""
    models = {}
    for group in dict.fromkeys(PARTS.values()):
        for kind in registry.names(group):
            try:
                models[group, kind] = model_of(factory_of(group, kind))
            except CogagentError:  # Its extra is not installed.
                continue
    wanted: Any = [(model, "validation") for model in (Layout, *models.values())]
    references, schema = models_json_schema(wanted, schema_generator=_Lenient)

    def definition(model: Any) -> Any:
        return schema["$defs"][references[model, "validation"]["$ref"].rpartition("/")[2]]

    layout = definition(Layout)
    for section, group in PARTS.items():
        kinds = {kind: model for (owner, kind), model in models.items() if owner == group}
        for model in kinds.values():
            definition(model).pop("required", None)
            definition(model)["properties"]["kind"] = {"enum": list(kinds)}
        layout["properties"][section] = {
            "anyOf": [{"enum": [*kinds, None]}, {"type": "object", "properties": {"kind": {"enum": list(kinds)}}}],
            "allOf": [
                {
                    "if": {"type": "object", "properties": {"kind": {"const": kind}}, "required": ["kind"]},
                    "then": references[model, "validation"],
                }
                for kind, model in kinds.items()
            ],
        }
    patches = {"additionalProperties": {"anyOf": [{"type": "null"}, references[Layout, "validation"]]}}
    headings = {"name": {"type": "string"}, "about": {"type": "string"}, "conditions": {"type": "object", **patches}}
    top = layout | {"title": "cogagent config", "properties": headings | layout["properties"]}
    return {"$schema": _Lenient.schema_dialect, **top, **schema}
