"""Writes the add-on's types for every request and reply, from the host's own models.

usage: python -m scripts.protocol_types
"""

import json
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from mailmind.native.requests import ACTIONS

TARGET = Path(__file__).parents[1] / "types/protocol.d.ts"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}

Schema = dict[str, Any]


def typescript(schema: Schema, all_required: bool) -> str:
    """A reply has all its fields, also those that have a default."""

    def of(inner: Schema) -> str:
        return typescript(inner, all_required)

    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " | ".join(map(of, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(of, schema['prefixItems']))}]"
    if schema["type"] == "array":
        return f"Array<{of(schema['items'])}>"
    if "properties" in schema:
        optional = () if all_required else schema["properties"].keys() - schema.get("required", [])
        fields = (f"{name}{'?' * (name in optional)}: {of(field)};" for name, field in schema["properties"].items())
        return f"{{ {' '.join(fields)} }}" if schema["properties"] else "Record<string, never>"
    if schema["type"] == "object":
        return f"Record<string, {of(schema['additionalProperties'])}>"
    return _PLAIN[schema["type"]]


def declarations() -> str:
    named: dict[str, str] = {}

    def declare(kind: Any, is_reply: bool) -> str:
        schema = TypeAdapter(kind).json_schema(mode="serialization" if is_reply else "validation")
        for name, definition in schema.get("$defs", {}).items():
            if named.setdefault(name, typescript(definition, is_reply)) != typescript(definition, is_reply):
                raise TypeError(f"Two types of the protocol are called {name}. Rename one.")
        if not is_reply:
            del schema["properties"]["id"], schema["properties"]["action"]
        return typescript(schema, is_reply)

    actions = []
    for name, action in ACTIONS.items():
        result = get_type_hints(action.perform)["return"]
        reply = "Record<string, never>" if result is type(None) else declare(result, is_reply=True)
        actions.append(f"    {name}: {{\n      request: {declare(action, False)};\n      reply: {reply};\n    }};\n")
    types = "".join(f"  type {name} = {definition};\n" for name, definition in sorted(named.items()))
    return (
        "// `python -m scripts.protocol_types` writes this file from the host's models. Do not edit it.\n\n"
        f"declare namespace Host {{\n{types}\n  interface Actions {{\n{''.join(actions)}  }}\n\n"
        '  type Request<Action extends keyof Actions> = Actions[Action]["request"];\n'
        '  type Reply<Action extends keyof Actions> = Actions[Action]["reply"];\n}\n'
    )


if __name__ == "__main__":
    TARGET.write_text(declarations(), "utf-8", newline="\n")
