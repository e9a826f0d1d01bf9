"""Rolls until it has `hold` points at stake, or enough to win."""

import os
import sys

HOLD = int(os.environ.get("TURNCOAT_PARAM_HOLD", "20"))

_seats, goal = map(int, input().split())
for line in sys.stdin:
    stake, banked, *others = map(int, line.split())
    # Standard error is the log, which replays show beside each turn.
    print(f"{goal - banked} to go; the best other has {max(others)}", file=sys.stderr)
    print("HOLD" if stake >= HOLD or banked + stake >= goal else "ROLL", flush=True)
