"""Runs each `$ command` in a man page's literal displays, and compares the lines shown below it.

Spacing is ignored, and `...` stands for any text.
"""

import os
import re
import signal
import subprocess
import sys

os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]  # python3 is this one

with open(sys.argv[1]) as page:
    displays = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", page.read(), re.M | re.S)

failures = []
for display in displays:
    display = display.replace("\\&", "").replace("\\(aq", "'").replace("\\-", "-").replace("\\e", "\\")
    for command, shown in re.findall(r"^\$ (.*<<END\n(?:.*\n)*?END|(?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", display, re.M):
        result = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, check=False)
        got = " ".join(result.stdout.split())
        pattern = ".*".join(re.escape(part.strip()) for part in " ".join(shown.split()).split("..."))
        failed = result.returncode not in (0, 128 + signal.SIGPIPE)  # as after `| head`
        if failed or (shown.strip() and not re.fullmatch(pattern, got)):
            failures.append(f"{sys.argv[1]}: $ {command}\n{result.stdout[:2000]}{result.stderr}")
sys.exit("\n".join(failures) or 0)
