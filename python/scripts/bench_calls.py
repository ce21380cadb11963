"""Python's side of `cargo xtask bench python`.

For each line of JSON, `[tool, arguments, times]`, it makes the calls and prints the last text.
"""

import json
import sys

from orienteer import Toolbox

toolbox = Toolbox(sys.argv[1], read_only=True)
for line in sys.stdin:
    tool, arguments, times = json.loads(line)
    for _ in range(times):
        reply = toolbox.call(tool, arguments)
        text, data = reply.text, reply.data
    print(json.dumps(text), flush=True)
