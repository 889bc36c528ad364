"""Usage: recovery.py STACK SENN. Makes two mistakes in a deployed stack, and recovers from them as the guide says.

The emulator recovers a table only as it is now, so here the recovery is made before the mistakes.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import boto3

EARLIER_TABLE = "senn-earlier"
NAME = "test-recovery"


def main(stack: str, program: str) -> None:
    api = os.environ["SENN_TEST_HOST"].split(".")[0]
    folder = Path(tempfile.mkdtemp())
    environment = os.environ | {
        "SENN_URL": f"{os.environ['SENN_TEST_URL']}/_aws/execute-api/{api}/$default",
        "SENN_OPERATOR_KEY": os.environ["SENN_TEST_OPERATOR_KEY"],
        "SENN_DATA_DIR": str(folder),
    }

    def senn(*arguments: str) -> Any:
        command = [program, "--output", "json", *arguments]
        done = subprocess.run(command, check=False, env=environment, stdout=subprocess.PIPE)
        return json.loads(done.stdout)["Data"] if done.returncode == 0 else sys.exit(done.stdout.decode())

    def upload(name: str, text: str) -> None:
        (folder / name).write_text(text)
        senn("--workspace", NAME, "upload", str(folder / name))

    def recover_after_a_sweep() -> None:
        sweeper = formation.describe_stack_resource(StackName=stack, LogicalResourceId="Sweeper")
        boto3.client("lambda").invoke(FunctionName=sweeper["StackResourceDetail"]["PhysicalResourceId"], Payload=b"{}")
        versions = boto3.client("s3").list_object_versions(
            Bucket=output["InboxBucket"], Prefix=f"originals/{workspace}"
        )
        assert versions.get("DeleteMarkers"), "no original was erased"
        subprocess.run([sys.executable, "infra/recover.py", EARLIER_TABLE, workspace, "--stack", stack], check=True)

    def assert_as_before() -> None:
        assert senn("--workspace", NAME, "documents", "list") == before
        assert senn("--workspace", NAME, "repair")["Damage"] == []
        assert senn("--workspace", NAME, "search", "Heu")["Count"] == 1
        assert "Eva" in senn("--workspace", NAME, "export", "contacts")["Csv"]

    formation = boto3.client("cloudformation")
    output = {
        it["OutputKey"]: it["OutputValue"] for it in formation.describe_stacks(StackName=stack)["Stacks"][0]["Outputs"]
    }
    workspace = senn("workspace", "create", NAME)["Id"]
    upload("heu.md", "Das Heu ist trocken.")
    upload("adressen.csv", "Name;Firma;Telefon\nEva Muster;Käserei;079 1")
    before = senn("--workspace", NAME, "documents", "list")
    boto3.client("dynamodb").restore_table_to_point_in_time(
        SourceTableName=output["TableName"], TargetTableName=EARLIER_TABLE, UseLatestRestorableTime=True
    )

    senn("--workspace", NAME, "documents", "delete", "heu.md")
    upload("stroh.md", "Das Stroh ist nass.")
    recover_after_a_sweep()
    assert_as_before()
    assert senn("--workspace", NAME, "usage")["Documents"] == 3

    senn("workspace", "delete", NAME, "--yes")
    recover_after_a_sweep()
    senn("workspace", "rotate", NAME)
    assert_as_before()


if __name__ == "__main__":
    main(*sys.argv[1:])
