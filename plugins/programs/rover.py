"""A Khiva program in Python: it walks on, and turns left and right in turn at walls."""

from pathlib import Path

STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


def main() -> None:
    words = Path("map.in").read_text().split()
    width, height, _turn, _limit, _budget, players, me = map(int, words[:7])
    column, row, facing = words[7 + 3 * me : 10 + 3 * me]
    grid = words[7 + 3 * players :]

    x, y = int(column) + STEPS[facing][0], int(row) + STEPS[facing][1]
    if 0 <= x < width and 0 <= y < height and grid[y][x] == ".":
        action = "M"
    else:
        # The judge leaves this file alone between turns.
        private = Path("rover.private")
        action = "A" if private.exists() and private.read_text() == "C" else "C"
        private.write_text(action)
    Path("rover.out").write_text(action)


if __name__ == "__main__":
    main()
