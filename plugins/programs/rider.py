"""A Tron program in Python: it keeps the most floor in reach, and stays by the walls."""

import sys

Square = tuple[int, int]

STEPS = {1: (0, -1), 2: (1, 0), 3: (0, 1), 4: (-1, 0)}


def exits(square: Square, floor: set[Square]) -> dict[int, Square]:
    x, y = square
    steps = {move: (x + dx, y + dy) for move, (dx, dy) in STEPS.items()}
    return {move: step for move, step in steps.items() if step in floor}


def reach(start: Square, floor: set[Square]) -> int:
    seen, waiting = {start}, [start]
    while waiting:
        found = set(exits(waiting.pop(), floor).values()) - seen
        seen |= found
        waiting += found
    return len(seen)


def choose(rows: list[str]) -> int:
    squares = [((x, y), it) for y, row in enumerate(rows) for x, it in enumerate(row)]
    floor = {square for square, it in squares if it == " "}
    heads = {it: square for square, it in squares if it in "12"}
    moves = exits(heads["1"], floor)
    contested = exits(heads["2"], floor).values()

    def worth(move: int) -> tuple[int, bool, int]:
        step = moves[move]
        return reach(step, floor), step not in contested, -len(exits(step, floor))

    return max(moves, key=worth, default=1)


def main() -> None:
    while header := sys.stdin.readline():
        _width, height = map(int, header.split())
        rows = [sys.stdin.readline().rstrip("\n") for _ in range(height)]
        # Without the flush, the answer would wait in Python's buffer.
        print(choose(rows), flush=True)


if __name__ == "__main__":
    main()
