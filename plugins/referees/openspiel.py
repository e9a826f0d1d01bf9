"""A referee for OpenSpiel's games. It needs: pip install open_spiel

    turncoat play plugins/referees/openspiel.py random random --set game=hex --set board_size=7

Settings other than `game` are that game's parameters. A seat's input is one line of JSON:

    {"player": 0, "observation": "...", "legal": [0, 1], "names": ["a1", "b1"], "history": [4]}

Only a game with no secrets has `history`, its actions so far. The answer is one of the numbers
in `legal`, or its name. A seat that gives anything else forfeits, and the game ends there.
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]

try:
    import pyspiel
except ImportError as missing:
    sys.exit(f"{missing}: pip install open_spiel")


class Game:
    def __init__(self, rules: Any, seed: int) -> None:
        self.kind = rules.get_type()
        self.state = rules.new_initial_state()
        self.chance = random.Random(seed)
        self.words: list[str] = []

    def next_step(self) -> Message:
        state = self.state
        while state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes())
            outcome = self.chance.choices(outcomes, weights)[0]
            self.words.append(
                f"chance: {state.action_to_string(state.current_player(), outcome)}"
            )
            state.apply_action(outcome)
        step: Message = {
            "text": "\n".join(self.words),
            "scene": {"lines": str(state).splitlines()},
        }
        self.words = []
        if state.is_terminal():
            return step | {"end": {"scores": state.returns()}}
        at_once = state.is_simultaneous_node()
        seats = range(state.num_players()) if at_once else [state.current_player()]
        return step | {
            "ask": [self.ask(seat) for seat in seats if state.legal_actions(seat)]
        }

    def ask(self, seat: int) -> Message:
        state = self.state
        legal = state.legal_actions(seat)
        view = {
            "player": seat,
            "observation": self.observation(seat),
            "legal": legal,
            "names": [state.action_to_string(seat, action) for action in legal],
        }
        if not has_secrets(self.kind):
            view["history"] = state.history()
        return {
            "seat": seat,
            "input": json.dumps(view) + "\n",
            "legal": list(map(str, legal)),
        }

    def observation(self, seat: int) -> Any:
        if has_secrets(self.kind) and self.kind.provides_information_state_string:
            return self.state.information_state_string(seat)
        if self.kind.provides_observation_string:
            return self.state.observation_string(seat)
        if self.kind.provides_observation_tensor:
            return self.state.observation_tensor(seat)
        return "" if has_secrets(self.kind) else str(self.state)

    def play(self, answers: list[Message]) -> Message:
        state = self.state
        actions = [pyspiel.INVALID_ACTION] * state.num_players()
        failed, illegal = set(), []
        for answer in answers:
            seat, word = answer["seat"], answer.get("output", "").strip()
            legal = state.legal_actions(seat)
            known = {
                state.action_to_string(seat, action).strip(): action for action in legal
            }
            known |= {str(action): action for action in legal}
            if "fault" not in answer and word in known:
                actions[seat] = known[word]
                self.words.append(
                    f"seat {seat}: {state.action_to_string(seat, known[word])}"
                )
                continue
            failed.add(seat)
            if "fault" not in answer:
                illegal.append({"seat": seat, "reason": f"{word!r} is no legal action"})
        if failed:
            scores = [
                None if seat in failed else it
                for seat, it in enumerate(state.returns())
            ]
            return {"end": {"scores": scores}, "illegal": illegal}
        if state.is_simultaneous_node():
            state.apply_actions(actions)
        else:
            state.apply_action(actions[state.current_player()])
        return self.next_step()


def has_secrets(kind: Any) -> bool:
    return bool(kind.information != pyspiel.GameType.Information.PERFECT_INFORMATION)


def load(settings: Message, seed: int) -> Any:
    """A few games draw their own chance, from a parameter. That is given the round's seed."""
    parameters = dict(settings)
    name = str(parameters.pop("game", ""))
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise ValueError(f"--set game=NAME, with one of {', '.join(sorted(kinds))}")
    known = kinds[name].parameter_specification
    for key, value in parameters.items():
        if isinstance(known.get(key), float) and isinstance(value, int):
            parameters[key] = float(value)
    seeds = {key: seed for key in ("seed", "rng_seed") if key in known}
    if kinds[name].dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise ValueError(f"{name} is a mean-field game, which has no seats")
    return pyspiel.load_game(name, seeds | parameters)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        try:
            if "describe" in message:
                settings = message["describe"]["settings"]
                rules = load(settings, 0)
                reply: Message = {
                    "game": rules.get_type().short_name,
                    "seats": [rules.num_players()] * 2,
                    "secrets": has_secrets(rules.get_type()),
                }
            elif "start" in message:
                seed = message["start"]["seed"]
                game = Game(load(settings, seed), seed)
                reply = game.next_step()
            else:
                reply = game.play(message["answers"])
        except (ValueError, pyspiel.SpielError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
