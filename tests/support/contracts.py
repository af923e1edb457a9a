"""The published JSON Schemas, as a consumer would use them."""

import json
from importlib.resources import files

from jsonschema import Draft7Validator

SCHEMAS = files("acrostream.schemas")


def validator(topic):
    return Draft7Validator(json.loads((SCHEMAS / "messages" / f"{topic}.json").read_text()))
