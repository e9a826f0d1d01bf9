"""Scores an answer: `python3 score.py CASE ANSWER`.

An answer lists every town once, counted from 0. Its score is the length of that round trip, so
lower is better. Like AtCoder's tools, this refuses an answer with a reason and a score of 0.
"""

import math
import sys
from pathlib import Path


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()[1:]
    towns = [[int(word) for word in line.split()] for line in lines if line.strip()]
    words = Path(sys.argv[2]).read_text().split()
    if sorted(words) != sorted(str(town) for town in range(len(towns))):
        print(f"the route must name each of the {len(towns)} towns once")
        print("Score = 0")
        return
    route = [towns[int(word)] for word in words]
    length = sum(math.dist(route[place - 1], town) for place, town in enumerate(route))
    print(f"Score = {round(length)}")


if __name__ == "__main__":
    main()
