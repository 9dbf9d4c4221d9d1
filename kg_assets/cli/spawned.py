"""Run a command from Python, in a process of its own.

Workers import the main script again, so a script that trained in its own process would start over.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from kg_assets.errors import UserError
from kg_assets.folder import DATA_VARIABLE, DataFolder


def run_command(
    name: str, kg: str, folder: DataFolder, *, models: Sequence[str], force: bool, **options: object
) -> bytes:
    """The command's table as JSON. Its messages go to standard error, and its failure is raised."""
    words = [f"--model={model}" for model in ([models] if isinstance(models, str) else models)]
    words += [f"--{key}={value}" for key, value in options.items() if value is not None] + ["--force"] * force
    command = [sys.executable, "-m", "kg_assets", name, *words, "--format=json", "--", kg]
    environment = os.environ | {DATA_VARIABLE: str(folder.root), "TYPER_USE_RICH": "0"}
    messages = ""
    with tempfile.TemporaryFile() as table:
        with subprocess.Popen(
            command, env=environment, stdout=table, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                for line in process.stderr or ():
                    messages += line
                    print(line, end="", file=sys.stderr)
            except BaseException:
                # A notebook's interrupt reaches this process alone.
                process.terminate()
                raise
        if process.returncode:
            reasons = re.split(r"^Error: ", messages, flags=re.MULTILINE)
            raise UserError(reasons[-1].strip() if len(reasons) > 1 else f"The run of '{kg}' was killed.")
        table.seek(0)
        return table.read()
