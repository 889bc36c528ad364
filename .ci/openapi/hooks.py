"""The refusals that schemathesis takes for faults, because no schema can say what is refused."""

from typing import Any

import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.core.failures import Failure
from schemathesis.openapi.checks import EnsureResourceAvailability, RejectedPositiveData

# By the problem's `code`. These depend on what the workspace holds.
STATE_REFUSALS = ("in_use", "name_taken", "ambiguous", "unknown_animal", "block_protected")

# By the start of the problem's `detail`.
RIGHT_REFUSALS = (
    # Only what an earlier reply gave out is valid.
    "cursor is not from this list",
    "No character starts at this offset",
    # No schema has the grammar of SQL.
    "Correct the query",
    # The Base64 decodes to white space alone.
    "content_base64 is empty",
    # The upload's file was never put at its URL.
    "The file has not arrived",
    # The upload was used before.
    "This upload was imported with other arguments",
    # A restore depends on what the workspace holds, and on what was sent before.
    "The workspace is not empty",
    "The restore has",
    "This backup cannot be restored",
    # A pattern would need Unicode's classes, which many validators lack.
    "Start name with a letter or digit",
    # What a record needs, and which values the owner's text may give it, depend on its other fields and its collection.
    "The record needs",
    "It names an animal and a product",
    "This field cannot be written",
    "Only the work items have a journal",
    # JSON Schema has no bounds for a day.
    "This day is too far off",
    # No schema compares two parameters.
    "to must not be before from",
    # Another workspace has the name.
    "A workspace named",
    # A folder is named in one of two ways, and OpenAPI cannot say that of parameters.
    "A folder is required",
    "Pass --folder-path or --folder-key, not both",
    # A pattern would need to look ahead for `.` and `..`, which many validators cannot.
    "A path is 1 to",
    # What a change lacks or has too much of depends on which of its fields are null.
    "No input provided",
    "Use exactly one of",
    "The payload lacks",
)


@schemathesis.hook
def filter_failure(context: HookContext, failure: Failure, case: Case[Any], response: Response) -> bool:
    # The new workspace is found. What it lacks is a restore.
    if isinstance(failure, EnsureResourceAvailability):
        return not response.json()["detail"].startswith("No restore of this backup was started")
    if not isinstance(failure, RejectedPositiveData):
        return True
    problem = response.json()
    return not (problem["code"] in STATE_REFUSALS or problem["detail"].startswith(RIGHT_REFUSALS))
