"""A referee that says what the file in its setting `script` says, in every game.

That file has a line for each reply after the description. One that starts with `!` is Python to
run, and the next line follows at once. All that the referee hears goes into the file `heard`.
"""

import json
import os
import sys
import time  # noqa: F401 (for scripts)

for line in sys.stdin:
    message = json.loads(line)
    if "describe" in message:
        settings = message["describe"]["settings"]
        script = settings["script"]
        description = {"game": "scripted", "seats": [1, 3]} | settings.get(
            "description", {}
        )
        replies = iter([json.dumps(description)])
    elif "start" in message:
        with open(script) as file:
            replies = iter(file.read().splitlines())
    with open(os.path.join(os.path.dirname(script), "heard"), "a") as heard:
        print(json.dumps(message | {"pid": os.getpid()}), file=heard)
    for reply in replies:
        if not reply.startswith("!"):
            print(reply, flush=True)
            break
        exec(reply[1:])
