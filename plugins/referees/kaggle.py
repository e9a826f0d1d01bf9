"""A referee for Kaggle's environments. It needs:

    pip install --no-deps kaggle-environments && pip install jsonschema numpy requests
    turncoat play plugins/referees/kaggle.py main.py other.py --set game=connectx

Settings other than `game` are the environment's configuration. A Python file plays as it would on
Kaggle: its last function is given the observation and the configuration. Any other bot reads
{"observation": ..., "configuration": ...} as a line of JSON, and prints its action as one.
"""

import ast
import json
import os
import random
import runpy
import sys
from typing import Any, TextIO

Message = dict[str, Any]

INSTALL = (
    "pip install --no-deps kaggle-environments && pip install jsonschema numpy requests"
)
FAILED = ("ERROR", "INVALID", "TIMEOUT")


class Game:
    def __init__(self, settings: Message, seed: int, seats: int) -> None:
        import numpy

        # Some environments have no key for a seed, and draw from these.
        random.seed(seed)
        numpy.random.seed(seed)
        self.environment = make(settings, seed)
        self.environment.reset(seats)

    def next_step(self) -> Message:
        environment = self.environment
        if environment.done:
            rewards = [state.reward for state in environment.state]
            return {"end": {"scores": rewards}, "scene": self.scene()}
        seats = [
            seat for seat, it in enumerate(environment.state) if it.status == "ACTIVE"
        ]
        return {"ask": [self.ask(seat) for seat in seats], "scene": self.scene()}

    def ask(self, seat: int) -> Message:
        environment = self.environment
        # Kaggle's own runner calls this, to add the shared fields and take out the hidden ones.
        observation = environment._Environment__get_shared_state(seat).observation
        view = {"observation": observation, "configuration": environment.configuration}
        return {
            "seat": seat,
            "input": json.dumps(view, default=plain) + "\n",
            "ms": 1000 * environment.configuration.actTimeout,
            "grace_ms": 1000 * max(0, observation["remainingOverageTime"]),
            "legal": self.legal(observation),
        }

    def legal(self, observation: Any) -> list[str] | None:
        """The actions for `random`, in the environments that have a short list of them."""
        environment = self.environment
        if environment.name == "connectx":
            columns = range(environment.configuration.columns)
            return [
                str(column) for column in columns if observation["board"][column] == 0
            ]
        if environment.name == "rps":
            return [str(sign) for sign in range(environment.configuration.signs)]
        listed = environment.specification.action.get("enum")
        return listed and [json.dumps(action) for action in listed]

    def scene(self) -> Message | None:
        try:
            return {"lines": str(self.environment.render(mode="ansi")).splitlines()}
        except Exception:  # A drawing that fails is no reason to void a game.
            return None

    def play(self, answers: list[Message]) -> Message:
        from kaggle_environments.errors import DeadlineExceeded

        seats = len(self.environment.state)
        actions: list[Any] = [None] * seats
        logs: list[Message] = [{} for _ in range(seats)]
        for answer in answers:
            seat = answer["seat"]
            logs[seat] = {"duration": answer.get("ms", 0) / 1000}
            try:
                is_late = answer.get("fault") == "timeout"
                actions[seat] = (
                    DeadlineExceeded() if is_late else json.loads(answer["output"])
                )
            except (KeyError, ValueError) as error:
                actions[seat] = error
        states = self.environment.step(actions, logs)
        illegal = [
            {
                "seat": it["seat"],
                "reason": f"{states[it['seat']].status}: {it['output'].strip()}",
            }
            for it in answers
            if "output" in it and states[it["seat"]].status in FAILED
        ]
        return self.next_step() | {"illegal": illegal}


def make(settings: Message, seed: int) -> Any:
    import kaggle_environments

    configuration = dict(settings)
    name = configuration.pop("game", None)
    if name is None:
        raise ValueError(
            "--set game=NAME, with an environment such as connectx or halite"
        )
    known = kaggle_environments.make(name).specification.configuration
    for key in configuration.keys() - known.keys():
        raise ValueError(f"{name} has no setting {key!r}, only {', '.join(known)}")
    seeds = {key: seed for key in ("seed", "randomSeed") if key in known}
    return kaggle_environments.make(name, seeds | configuration)


def describe(settings: Message) -> Message:
    try:
        seats = make(settings, 0).specification.agents
    except ImportError as missing:
        return {"error": f"{missing}: {INSTALL}"}
    except Exception as error:  # Each environment refuses in its own way.
        return {"error": str(error)}
    return {
        "game": settings["game"],
        "seats": [min(seats), max(seats)],
        "score_name": "reward",
        "run_bots": {"py": [sys.executable, os.path.abspath(__file__)]},
    }


def serve(replies: TextIO) -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if "describe" in message:
            settings = message["describe"]["settings"]
            reply = describe(settings)
        elif "start" in message:
            game = Game(settings, message["start"]["seed"], message["start"]["seats"])
            reply = game.next_step()
        else:
            reply = game.play(message["answers"])
        print(json.dumps(reply, default=plain), file=replies, flush=True)


class Fields(dict[str, Any]):
    """What an agent is given: a dict whose keys are attributes too."""

    def __init__(self, fields: Message) -> None:
        super().__init__(fields)
        self.__dict__.update({key: it for key, it in fields.items() if key != "items"})


def run_agent(path: str, source: bytes, answers: TextIO) -> None:
    seed = int(os.environ["TURNCOAT_SEED"])
    random.seed(seed)
    names: Message = {}
    exec(compile(source, path, "exec"), names)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    agent = [it for it in names.values() if callable(it)][-1]
    taken = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    for line in sys.stdin:
        view = json.loads(line, object_hook=Fields)
        view.configuration["__raw_path__"] = path
        action = agent(*[view.observation, view.configuration][:taken])
        sys.stdout.flush()
        print(json.dumps(action, default=plain), file=answers, flush=True)


def reads_its_input(source: bytes) -> bool:
    """Whether a file is a program of its own, and no agent."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Name("input"), args=[]):
                return True
            case ast.Attribute(attr="stdin") | ast.Name("stdin"):
                return True
    return False


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, as JSON takes them."""
    return value.tolist()


def take_standard_output() -> TextIO:
    """Keeps it for the protocol. Whatever else prints goes to the log."""
    kept = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    return kept


def main() -> None:
    if len(sys.argv) == 1:
        return serve(take_standard_output())
    path = os.path.abspath(sys.argv[1])
    sys.path[0] = os.path.dirname(path)
    with open(path, "rb") as file:
        source = file.read()
    if reads_its_input(source):
        runpy.run_path(path, run_name="__main__")
    else:
        run_agent(path, source, take_standard_output())


if __name__ == "__main__":
    main()
