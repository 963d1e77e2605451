"""Follows the worked example of the manual, word for word, with the `offblock` on the path.

python tests/manual.py    (with OFFBLOCK_HOME set to a home that has had a run)
"""

import os
import re
import subprocess
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "your-project.md"
BLOCK = re.compile(r"(?:`(project/\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
# What the output of the command with these words must show.
SHOWN = {
    "dbt build": ["PASS=3"],
    "from marts.late_by_alliance": ["Star Alliance"],
    "mart = 'late_so_far'": ["leak_audit", "grain", "availability"],
    "list_contains": ["delay-"],
    "# fails": ["features/delay/late_all_day.sql", "column late_share_today differs"],
    "cat ": ["alliance,is_simulated,departures,late_share"],
}


def blocks():
    """The file (or nothing), the language and the text of each block of the example."""
    return BLOCK.findall(PAGE.read_text().partition("\n## Features")[0])


def main():
    home, unseen = Path(os.environ["OFFBLOCK_HOME"]), dict(SHOWN)
    for file, language, text in blocks():
        if file:
            (home / file).write_text(text)
        for command in re.split(r"\n(?=\S)", text.strip()) if language == "sh" else ():
            done = subprocess.run(command, shell=True, capture_output=True, text=True)
            output = f"$ {command}\n{done.stdout}{done.stderr}"
            assert (done.returncode != 0) == command.endswith("# fails"), output
            for words in [words for words in unseen if words in command]:
                assert all(each in done.stdout for each in unseen.pop(words)), output
    assert not unseen, unseen
    print("The manual's worked example runs as written.")


if __name__ == "__main__":
    main()
