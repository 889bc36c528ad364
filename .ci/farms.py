#!/usr/bin/env python3
"""Score the answers about whole farms, after nothing but `senn upload` of each one's folder.

A FARM has files/ and questions.jsonl. The server's day must be 2 January 2027, and its data directory in SENN_DATA_DIR.
  right     answerable questions whose answer says all that it must, and nothing that it must not
  wrong     all questions that were answered, but not so
  declined  unanswerable questions that were refused, or answered with the "keine" that they allow
The knowledge base is taken to be empty, so a question on the law counts as unanswerable.
It fails if all farms together fall short of a bound.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from labels import Json, is_right, lines_of
from reports import Api


def bring_in(senn: Path, url: str, farm: Path) -> Api:
    def run(*arguments: str | Path) -> str:
        return subprocess.run([senn, *arguments], capture_output=True, check=True, text=True).stdout

    run("workspace", "create", farm.name)
    run("--workspace", farm.name, "upload", farm / "files")
    token = run(
        "--workspace", farm.name, "token", "create", "scores", "--all-scopes", "--rate-limit=9000", "--output=json"
    )
    return Api(url, json.loads(token)["Data"]["Token"])


def score(api: Api, questions: list[Json]) -> Counter[str]:
    tally: Counter[str] = Counter()
    reply: Json = {}
    for question in questions:
        follows = {"previous_message_id": reply["message_id"]} if question["follow_up"] else {}
        reply = api.call("/chat/ask", {"question": question["question"]} | follows)
        is_good = not reply["refused"] and is_right(question, reply["answer"])
        if question["answerable"] and question["kind"] != "law":
            tally.update(answerable=1, right=is_good)
        else:
            tally.update(unanswerable=1, declined=is_good or reply["refused"])
        tally.update(all=1, wrong=not is_good and not reply["refused"])
    return tally


def shares(tally: Counter[str]) -> dict[str, float]:
    wholes = {"right": "answerable", "wrong": "all", "declined": "unanswerable"}
    return {name: round(tally[name] / max(tally[whole], 1), 3) for name, whole in wholes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--senn", type=Path, required=True)
    parser.add_argument("--url", required=True)
    parser.add_argument("--least-right", type=float, default=0)
    parser.add_argument("--most-wrong", type=float, default=1)
    parser.add_argument("farms", type=Path, nargs="+")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for farm in args.farms:
        tally = score(bring_in(args.senn, args.url, farm), lines_of(farm / "questions.jsonl"))
        print(farm.name, shares(tally), flush=True)
        total.update(tally)
    print("all", shares(total))
    if shares(total)["right"] < args.least_right or shares(total)["wrong"] > args.most_wrong:
        sys.exit(f"The farms need {args.least_right} right, and at most {args.most_wrong} wrong.")


if __name__ == "__main__":
    main()
