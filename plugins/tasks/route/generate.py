"""Writes cases of the task: `python3 generate.py FOLDER COUNT`.

A case has the number of towns and of regions on its first line, and then each town's x and y.
"""

import random
import sys
from pathlib import Path

SIDE = 10_000


def case(seed: int) -> str:
    chance = random.Random(seed)
    towns, regions = chance.randint(20, 200), chance.randint(1, 4)
    centres = [(chance.randrange(SIDE), chance.randrange(SIDE)) for _ in range(regions)]
    lines = [f"{towns} {regions}"]
    for _ in range(towns):
        x, y = chance.choice(centres)
        lines.append(
            f"{round(chance.gauss(x, SIDE / 8))} {round(chance.gauss(y, SIDE / 8))}"
        )
    return "\n".join(lines) + "\n"


def main() -> None:
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(count):
        (folder / f"{seed:04}.txt").write_text(case(seed))


if __name__ == "__main__":
    main()
