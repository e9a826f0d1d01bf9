"""Nim with one pile. A seat that faults, or takes what it may not, takes one stone."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    reply = {}
    if "describe" in message:
        settings = message["describe"]["settings"]
        print(json.dumps({"game": "text-nim", "seats": [2, 2]}), flush=True)
        continue
    if "start" in message:
        left = settings.get("stones", 15 + message["start"]["seed"] % 10)
        mover = 0
    else:
        answer = message["answers"][0]
        taken = answer.get("output", "").strip()
        if taken not in legal:  # noqa: F821 (set by the last turn)
            taken = "1"
            reply["illegal"] = [{"seat": mover, "reason": "take 1 to 3 stones"}]
        left -= int(taken)
        reply["text"] = f"seat {mover} takes {taken}"
        mover = 1 - mover
    legal = [str(count) for count in range(1, min(left, 3) + 1)]
    if left:
        reply["ask"] = [
            {"seat": mover, "input": f"{left}\n", "ms": 60000, "legal": legal}
        ]
    else:
        reply["end"] = {"scores": [mover, 1 - mover]}
    print(json.dumps(reply), flush=True)
