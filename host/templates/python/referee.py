"""The referee of a dice game: roll to add to your stake, or hold to bank it. A 1 loses the stake.

It reads one JSON message a line from Turncoat, and replies to each with one line. Print anything
else to standard error. Turncoat's manual has the messages, under "Referee programs".
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]

NAME = "{{game}}"
DEFAULTS = {"goal": 50}
MOST_TURNS = 1000


class Game:
    """One game in progress. All of its chance comes from the seed."""

    def __init__(self, seed: int, seats: int, goal: int) -> None:
        self.goal = goal
        # Each seat has dice of its own, so that every bot meets the same luck in that seat.
        self.dice = [random.Random(f"{seed} {seat}") for seat in range(seats)]
        self.banked = [0] * seats
        self.forfeited: set[int] = set()
        self.introduced: set[int] = set()
        self.seat = 0
        self.stake = 0
        self.turns = 0

    def next_step(self) -> Message:
        """Asks the seat whose turn it is, or ends the game."""
        seats = len(self.banked)
        is_alone = len(self.forfeited) == seats - 1
        if is_alone or max(self.banked) >= self.goal or self.turns == MOST_TURNS:
            scores = [
                None if it in self.forfeited else self.banked[it] for it in range(seats)
            ]
            return {"end": {"scores": scores}}
        is_first = self.seat not in self.introduced
        self.introduced.add(self.seat)
        opening = f"{seats} {self.goal}\n" if is_first else ""
        own_first = self.banked[self.seat :] + self.banked[: self.seat]
        ask = {
            "seat": self.seat,
            "input": opening + " ".join(map(str, [self.stake, *own_first])) + "\n",
            "ms": 1000 if is_first else 100,
            "legal": ["ROLL", "HOLD"],
        }
        return {"ask": [ask]}

    def play(self, answer: Message) -> Message:
        """Plays the answer of the seat that was asked. It has an output, or else a fault."""
        seat = self.seat
        word = answer.get("output", "").strip()
        report: Message = {}
        self.turns += 1
        if word == "ROLL":
            die = self.dice[seat].randint(1, 6)
            report["text"] = f"seat {seat} rolled a {die}"
            self.stake += die
            if die == 1:
                self.pass_the_die()
        elif word == "HOLD":
            report["text"] = f"seat {seat} banked {self.stake}"
            self.banked[seat] += self.stake
            self.pass_the_die()
        else:
            if "fault" not in answer:
                report["illegal"] = [
                    {"seat": seat, "reason": f"{word!r} is not ROLL or HOLD"}
                ]
            self.forfeited.add(seat)
            self.pass_the_die()
        return report | self.next_step()

    def pass_the_die(self) -> None:
        self.stake = 0
        self.seat = (self.seat + 1) % len(self.banked)
        while self.seat in self.forfeited:
            self.seat = (self.seat + 1) % len(self.banked)


def describe(settings: Message) -> Message:
    for name, value in settings.items():
        if name not in DEFAULTS:
            return {
                "error": f"there is no setting {name!r}, only {', '.join(DEFAULTS)}"
            }
        if not isinstance(value, int) or value < 1:
            return {"error": f"{name} must be a whole number from 1, not {value!r}"}
    return {"game": NAME, "seats": [2, 4], "secrets": False}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if "describe" in message:
            settings = DEFAULTS | message["describe"]["settings"]
            reply = describe(settings)
        elif "start" in message:
            start = message["start"]
            game = Game(start["seed"], start["seats"], settings["goal"])
            reply = game.next_step()
        else:
            reply = game.play(message["answers"][0])
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
