#!/usr/bin/env python3
"""Fit a file of crates/answer/data/weights anew, starting from the weights that it has.

Each FARM has files/ and questions.jsonl, as in tests/farms. Each TEXTS folder has documents.jsonl, with
file_name and content, and questions.jsonl, with question, answerable and answers, of which every
second is left for measuring.
First the ranking of sentences is fitted, as a softmax, and then the confidence, as a logistic regression.
"""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from labels import Json, is_right, lines_of
from numpy.typing import NDArray

SPREADSHEETS = {".xlsx", ".xls", ".ods", ".csv"}
# How often a kind of question gets as far as a farm's papers, and one about its own affairs as far as the law.
REACH = {"release": 0.0, "records": 0.3, "agenda": 0.3, "own": 0.3}
# How firmly a weight is held at its start, and how many questions each kind of set counts as.
FIRMNESS = 0.25
SET_SIZE = 450
# A farmer acts on an answer, so a wrong one counts as so many missed.
WRONG_ON_A_FARM = 2.0
STEPS = 3000

Vector = NDArray[np.float64]


@dataclass
class Set:
    documents: list[tuple[str, str]]
    questions: list[Json]
    worth: float = 1.0


def farm(folder: Path, reader: Path) -> Set:
    files = [path for path in sorted((folder / "files").rglob("*.*")) if path.suffix.lower() not in SPREADSHEETS]
    readings = subprocess.run([reader, *files], capture_output=True, check=True, text=True).stdout.splitlines()
    documents = [(path.name, json.loads(line).get("markdown", "")) for path, line in zip(files, readings, strict=True)]
    questions = [it for it in lines_of(folder / "questions.jsonl") if REACH.get(it["kind"], 1) and not it["follow_up"]]
    return Set(documents, [it if it["answerable"] else it | {"must_contain": []} for it in questions])


def texts(folder: Path) -> Set:
    questions = [
        it | {"must_contain": [it["answers"]] if it["answerable"] else [], "must_not_contain": []}
        for it in lines_of(folder / "questions.jsonl")[::2]
    ]
    documents = [(it["file_name"], it["content"]) for it in lines_of(folder / "documents.jsonl")]
    return Set(documents, questions, min(2.0, SET_SIZE / len(questions)))


def trials(program: Path, weights: Path, sets: list[Set]) -> list[tuple[Json, Json, float]]:
    lines = [json.dumps({"documents": it.documents, "questions": [q["question"] for q in it.questions]}) for it in sets]
    output = subprocess.run([program, weights], input="\n".join(lines), capture_output=True, check=True, text=True)
    asked = [(question, it.worth * REACH.get(question.get("kind", ""), 1)) for it in sets for question in it.questions]
    return [(q, json.loads(line), worth) for (q, worth), line in zip(asked, output.stdout.splitlines(), strict=True)]


def descend(start: Vector, signs: Vector, groups: NDArray[np.int64], is_good: Vector, worth: Vector) -> Vector:
    """Makes the good rows of each group likely, by Adam's method."""
    weights, mean, spread = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(STEPS):
        odds = np.exp(np.clip(signs @ weights, -60, 60))
        chance = odds / np.bincount(groups, odds)[groups]
        wanted = odds * is_good / np.bincount(groups, odds * is_good)[groups]
        slope = signs.T @ (worth * (chance - wanted)) + FIRMNESS * (weights - start)
        mean, spread = 0.9 * mean + 0.1 * slope, 0.999 * spread + 0.001 * slope**2
        weights -= 0.02 * (1 - step / STEPS) * mean / (np.sqrt(spread / (1 - 0.999 ** (step + 1))) + 1e-9)
    return weights


def fit(path: Path, choices: list[tuple[list[tuple[Json, bool]], float]]) -> None:
    """Each choice is among rows of signs, of which some are good."""
    heading, *lines = path.read_text().splitlines()
    weights = {name: float(weight) for name, weight in map(str.split, lines)}
    rows = [(at, signs, good, worth) for at, (options, worth) in enumerate(choices) for signs, good in options]
    names = sorted({name for row in rows for name in row[1]})
    signs = np.array([[row[1].get(name, 0.0) for name in names] for row in rows])
    groups, is_good, worth = (np.array([row[at] for row in rows]) for at in (0, 2, 3))
    fitted = descend(np.array([weights[name] for name in names]), signs, groups, is_good.astype(float), worth)
    weights |= dict(zip(names, fitted, strict=True))
    path.write_text("\n".join([heading, *(f"{name} {weight:.2f}" for name, weight in weights.items())]) + "\n")
    print(f"{len(names)} weights fitted on {len(choices)} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("examples", type=Path, help="the folder with the examples `read` and `trials`, built by cargo")
    parser.add_argument("weights", type=Path)
    parser.add_argument("--farm", type=Path, nargs="+", default=[])
    parser.add_argument("--texts", type=Path, nargs="+", default=[])
    parser.add_argument("--law", type=Path, help="texts that are asked the farms' questions, in place of their papers")
    args = parser.parse_args()
    farms = [farm(it, args.examples / "read") for it in args.farm]
    sets = [texts(it) for it in args.texts]
    if args.law:
        law = texts(args.law)
        asked = [question for it in farms for question in it.questions]
        asked = [it if it["kind"] in {"law", "mixed"} else it | {"must_contain": [], "kind": "own"} for it in asked]
        sets += [law, Set(law.documents, asked)]
    else:
        sets += farms

    ranked = [
        ([(it["signs"], is_right(question, it["text"])) for it in trial["candidates"]], worth)
        for question, trial, worth in trials(args.examples / "trials", args.weights, sets)
    ]
    fit(args.weights, [choice for choice in ranked if any(good for _, good in choice[0])])
    judged = [
        (trial["signs"], good, worth if good or "kind" not in question else worth * WRONG_ON_A_FARM)
        for question, trial, worth in trials(args.examples / "trials", args.weights, sets)
        if trial["signs"]
        for good in [is_right(question, trial["answer"])]
    ]
    fit(args.weights, [([(signs, good), ({}, not good)], worth) for signs, good, worth in judged])


if __name__ == "__main__":
    main()
