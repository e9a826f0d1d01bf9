"""Ultimate Tic-Tac-Toe, in the text that CodinGame's game of that name has. It needs only Python.

A seat is sent the other's last move as `ROW COLUMN`, or `-1 -1`; then the number of its legal
moves; and then each of those. It answers with one. Three small boards in a line win, and otherwise
the most small boards do.
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]
Move = tuple[int, int]

LINES = [
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
]
MOVES = [(row, column) for row in range(9) for column in range(9)]


def board_of(move: Move) -> int:
    return move[0] // 3 * 3 + move[1] // 3


def square_of(move: Move) -> int:
    return move[0] % 3 * 3 + move[1] % 3


def has_line(taken: set[int]) -> bool:
    return any(taken.issuperset(line) for line in LINES)


class Game:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.marks: dict[Move, int] = {}
        self.won: list[set[int]] = [set(), set()]
        self.last: Move | None = None

    def legal(self) -> list[Move]:
        closed = self.won[0] | self.won[1]
        free = [
            move
            for move in MOVES
            if move not in self.marks and board_of(move) not in closed
        ]
        sent_to = [
            move
            for move in free
            if self.last and board_of(move) == square_of(self.last)
        ]
        return sent_to or free

    def next_step(self) -> Message:
        legal = [f"{row} {column}" for row, column in self.legal()]
        scores = [10 if has_line(boards) else len(boards) for boards in self.won]
        if 10 in scores or not legal:
            return {"end": {"scores": scores}, "scene": self.scene()}
        self.chance.shuffle(legal)
        row, column = self.last or (-1, -1)
        ask = {
            "seat": len(self.marks) % 2,
            "input": "\n".join([f"{row} {column}", str(len(legal)), *legal, ""]),
            "ms": 1000 if len(self.marks) < 2 else 100,
            "legal": legal,
        }
        return {"ask": [ask], "scene": self.scene()}

    def play(self, answer: Message) -> Message:
        seat, words = answer["seat"], answer.get("output", "").split()[:2]
        move = next(
            (move for move in self.legal() if list(map(str, move)) == words), None
        )
        if move is None:
            scores = [None if it == seat else len(self.won[it]) for it in range(2)]
            reason = f"{' '.join(words)!r} is no legal move"
            return {
                "end": {"scores": scores},
                "illegal": [{"seat": seat, "reason": reason}],
            }
        self.marks[move], self.last = seat, move
        own = [it for it, owner in self.marks.items() if owner == seat]
        if has_line({square_of(it) for it in own if board_of(it) == board_of(move)}):
            self.won[seat].add(board_of(move))
        return self.next_step()

    def scene(self) -> Message:
        def fill(board: int) -> Any:
            owners = [seat for seat in range(2) if board in self.won[seat]]
            return {"tint": owners[0]} if owners else "dim" if board % 2 else "empty"

        pieces = [
            {
                "x": x,
                "y": y,
                "seat": seat,
                "label": "XO"[seat],
                "highlighted": (y, x) == self.last,
            }
            for (y, x), seat in self.marks.items()
        ]
        fills = [fill(board_of(move)) for move in MOVES]
        return {"width": 9, "height": 9, "fills": fills, "pieces": pieces}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if "describe" in message:
            reply: Message = {"game": "ultimate", "seats": [2, 2], "secrets": False}
            if message["describe"]["settings"] not in ({}, {"league": 2}):
                reply = {"error": "the only setting is league=2, which changes nothing"}
        elif "start" in message:
            game = Game(message["start"]["seed"])
            reply = game.next_step()
        else:
            reply = game.play(message["answers"][0])
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
