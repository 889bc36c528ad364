#!/usr/bin/env python3
"""Puts one workspace back as a point-in-time recovery of the table has it, with its files. It can be repeated."""

import argparse
import json
import re
import sys
import time
import uuid
from collections.abc import Iterator
from typing import Any

import boto3

Item = dict[str, Any]

# Litter comes first, as the sweeper would otherwise go on erasing, and jobs last, so that they find their documents.
CONTENT = ["LITTER", "UPLOAD", "DOCUMENT", "FILE", "IMPORT", "CHANGE", "REPORT", "HEAD", "GATEWAY", "JOB"]
# Only a deleted workspace gets these back: no charge and no revocation is undone. Its own item marks the end.
ACCOUNT = ["LEDGER", "COUNTER", "BALANCE", "TOKEN", "RESTORE", "WORKSPACE"]
FOLDERS = ["originals", "texts", "segments", "downloads", "reports", "tools", "changes"]
COLLECTIONS = ["contacts", "places", "animals", "work-items", "listings", "letters"]
HOUR = 60 * 60


def items_of(table: str, kind: str, workspace: str) -> list[Item]:
    pages = boto3.client("dynamodb").get_paginator("query")
    query = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": {":pk": {"S": f"{kind}#{workspace}"}}}
    return [item for page in pages.paginate(TableName=table, ConsistentRead=True, **query) for item in page["Items"]]


def open_workspace(table: str, workspace: str) -> Item | None:
    """Its item, unless its deletion has begun."""
    return next((item for item in items_of(table, "WORKSPACE", workspace) if "S" in item["owner_key"]), None)


def list_again(table: str, earlier_table: str, record: Item) -> None:
    dynamodb, workspace = boto3.client("dynamodb"), record["workspace"]["M"]
    key: Item = {"pk": {"S": "DIRECTORY#-"}, "sk": {"S": workspace["name"]["S"].lower()}}
    holder = dynamodb.get_item(TableName=table, Key=key, ConsistentRead=True).get("Item")
    if holder and holder["workspace"]["M"]["id"] != workspace["id"]:
        sys.exit(f"Another workspace is now named {workspace['name']['S']}. Back that up and delete it first.")
    dynamodb.put_item(TableName=table, Item=dynamodb.get_item(TableName=earlier_table, Key=key)["Item"])


def replace(table: str, kind: str, workspace: str, wanted: list[Item]) -> None:
    dynamodb, kept = boto3.client("dynamodb"), {item["sk"]["S"] for item in wanted}
    for item in items_of(table, kind, workspace):
        if item["sk"]["S"] not in kept:
            dynamodb.delete_item(TableName=table, Key={"pk": item["pk"], "sk": item["sk"]})
    for item in wanted:
        dynamodb.put_item(TableName=table, Item=item)


def count_as_changed(table: str, workspace: str, documents: list[Item]) -> None:
    """Warm functions keep documents in memory, and read an hour's documents again once its counter has risen."""
    dynamodb, stamp, now = boto3.client("dynamodb"), f"st_{uuid.uuid4().hex}", int(time.time()) // HOUR * HOUR

    def iso(seconds: int) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))

    # An id is `doc_`, and then its time in milliseconds as 12 hexadecimal digits.
    for hour in {int(document["sk"]["S"][4:16], 16) // 1000 // HOUR * HOUR for document in documents}:
        texts = {"pk": f"COUNTER#{workspace}", "sk": f"documents/{now * 1000:015}/{hour}/{stamp}", "stamp": stamp}
        texts |= {"hour": iso(now), "subject": json.dumps(iso(hour))}
        numbers = {"format": 2, "ttl": now + 24 * HOUR, "n0": 1, "n1": 0, "n2": 0, "n3": 0}
        item: Item = {name: {"S": text} for name, text in texts.items()}
        dynamodb.put_item(TableName=table, Item=item | {name: {"N": str(value)} for name, value in numbers.items()})


def versions_of(bucket: str, workspace: str) -> Iterator[tuple[str, Any]]:
    """Every version and delete marker of the workspace's objects, each with the name of its list."""
    pages = boto3.client("s3").get_paginator("list_object_versions")
    for folder in FOLDERS + [f"records/{collection}" for collection in COLLECTIONS]:
        for page in pages.paginate(Bucket=bucket, Prefix=f"{folder}/{workspace}/"):
            yield from ((kind, version) for kind in ("Versions", "DeleteMarkers") for version in page.get(kind, []))


def keep_only(bucket: str, workspace: str, named: set[str]) -> None:
    """An object is written once, so one without delete markers is as it was."""
    s3 = boto3.client("s3")
    for kind, version in list(versions_of(bucket, workspace)):
        is_named = version["Key"].rsplit("/", 1)[1] in named
        if is_named and kind == "DeleteMarkers":
            s3.delete_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])
        elif not is_named and kind == "Versions" and version["IsLatest"]:
            s3.delete_object(Bucket=bucket, Key=version["Key"])


def recover(table: str, bucket: str, earlier_table: str, workspace: str) -> None:
    record = open_workspace(earlier_table, workspace)
    if record is None:
        sys.exit(f"{earlier_table} has no workspace with the id {workspace}. Check that, or choose an earlier time.")
    is_deleted = open_workspace(table, workspace) is None
    wanted = {kind: items_of(earlier_table, kind, workspace) for kind in CONTENT + (ACCOUNT if is_deleted else [])}
    # An import that has ended still names its file, which nothing would erase again.
    wanted["IMPORT"] = [item for item in wanted["IMPORT"] if "ttl" not in item]
    for token in wanted.get("TOKEN", []):
        token["app"] = {"NULL": True}

    if is_deleted:
        list_again(table, earlier_table, record)
    replace(table, "LITTER", workspace, [])
    keep_only(bucket, workspace, set(re.findall(r"obj_[0-9a-f]{32}", json.dumps(wanted, default=str))))
    replaced = items_of(table, "DOCUMENT", workspace)
    for kind, items in wanted.items():
        replace(table, kind, workspace, items)
    count_as_changed(table, workspace, replaced + wanted["DOCUMENT"])
    name = record["workspace"]["M"]["name"]["S"]
    print(f"{name} is back with {len(wanted['DOCUMENT'])} documents.")
    if is_deleted:
        print("Its secrets are not. Rotate its owner key, and then each token that is still needed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier_table", help="the table that the recovery has made")
    parser.add_argument("workspace_id")
    parser.add_argument("--stack", default="senn")
    arguments = parser.parse_args()
    formation = boto3.client("cloudformation")
    outputs = formation.describe_stacks(StackName=arguments.stack)["Stacks"][0]["Outputs"]
    output = {each["OutputKey"]: each["OutputValue"] for each in outputs}
    recover(output["TableName"], output["InboxBucket"], arguments.earlier_table, arguments.workspace_id)


if __name__ == "__main__":
    main()
