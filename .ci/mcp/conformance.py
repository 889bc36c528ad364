"""Usage: conformance.py URL GATEWAY_URL. Runs the scenarios of MCP's conformance suite that apply to Senn's own tools,
and to a server of the gateway with fixtures.py behind it.
"""

import json
import subprocess
import sys
from collections.abc import Container
from pathlib import Path
from tempfile import TemporaryDirectory

# The other scenarios need fixture tools, sessions, or what Senn does not declare: prompts, resources, completion,
# logging and tasks. A few of those pass all the same, having checked nothing, and are not counted.
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": [
        "server-stateless",
        "tools-list",
        "caching",
        "http-header-validation",
        "server-sse-multiple-streams",
        "dns-rebinding-protection",
    ],
}

# The other scenarios of tools and resources need the server to speak unasked, with progress, logs, sampling, elicitation,
# a subscription or a stream to resume, or to carry a round of input between a client and an upstream.
WITH_FIXTURES = [
    "tools-list",
    "tools-call-simple-text",
    "tools-call-image",
    "tools-call-audio",
    "tools-call-embedded-resource",
    "tools-call-mixed-content",
    "tools-call-error",
    "json-schema-2020-12",
    "resources-list",
    "resources-read-text",
    "resources-read-binary",
    "resources-templates-read",
    "prompts-list",
    "prompts-get-simple",
    "prompts-get-with-args",
    "prompts-get-embedded-resource",
    "prompts-get-with-image",
]
NEWEST_WITH_FIXTURES = ["sep-2164-resource-not-found", "caching"]

NOT_APPLICABLE = {
    # In server-stateless, these call fixture tools.
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    # In caching, these list prompts and resources whether or not the server declares any.
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
}


def run(url: str, revision: str, scenario: str, left_out: Container[str] = ()) -> None:
    with TemporaryDirectory() as folder:
        command = ["conformance", "server", "--url", url, "--spec-version", revision, "--scenario", scenario]
        # Its exit status counts the checks that do not apply.
        suite = subprocess.run([*command, "--output-dir", folder], capture_output=True, text=True, check=False)
        checks = [check for report in Path(folder).glob("*/checks.json") for check in json.loads(report.read_bytes())]
    statuses = [check["status"] for check in checks if check["id"] not in left_out]
    if "SUCCESS" not in statuses or "FAILURE" in statuses or "WARNING" in statuses:
        sys.exit(f"{suite.stdout}{suite.stderr}\n{scenario} failed for {revision}.")
    print(f"conformance, {revision}: {scenario} passed {statuses.count('SUCCESS')} of its {len(checks)} checks")


if __name__ == "__main__":
    for revision, scenarios in SCENARIOS.items():
        for scenario in scenarios:
            run(sys.argv[1], revision, scenario, NOT_APPLICABLE)
        for scenario in WITH_FIXTURES:
            run(sys.argv[2], revision, scenario)
    for scenario in NEWEST_WITH_FIXTURES:
        run(sys.argv[2], "2026-07-28", scenario)
