"""Compares --date-format with Python's datetime on seeded random dates, in several time zones."""

import os
import random
import re
import subprocess
from datetime import UTC, datetime, timedelta, timezone

PATTERNS = [
    "%Y",
    "%y %b",
    "%C%y-%m-%d",
    "%Y %j",
    "%j/%y %H",
    "%a %Y-%j %R",
    "%A, %e %B %Y %k:%M",
    "%u %-d.%-m.%Y %%",
    "%w %h %d %Y",
    "%Y%m%d%H%M%S",
    "%Y%m%d%H%M%S.%f",
    "%D %I:%M %p",
    "%p %l %F",
    "%x %r",
    "%F%t%X.%f",
    "%FT%T%z",
    "%z %d/%m/%Y %I:%M:%S %p",
    "%c",
    "%s",
    "%s %z",
    "%z @%s",
    "%Q%z",
]
# The last zone counts leap seconds.
TIME_ZONES = ["UTC0", "EST5EDT", "IST-5:30", "right/UTC"]


def format_date(date: datetime, pattern: str) -> str:
    """Extends strftime with %s and %Q, which count from 1970 in UTC."""
    seconds = int(date.timestamp())
    pattern = pattern.replace("%s", str(seconds)).replace("%Q", str(seconds * 1000))
    return date.strftime(pattern)


def generate_date(generator: random.Random, pattern: str) -> datetime:
    """Returns a random date that `pattern` represents exactly."""
    offset = timedelta(minutes=15 * generator.randint(-48, 56) if "%z" in pattern else 0)
    has_short_year = re.search("%[yDx]", pattern)
    limits = (0, 3 * 10**9) if has_short_year else (-(10**10), 3 * 10**10)
    date = datetime.fromtimestamp(generator.randint(*limits), timezone(offset))
    date = date.replace(microsecond=generator.randrange(10**6))
    for field, conversions, default in [
        ("month", "mbBhjDxFcsQ", 1),
        ("day", "dejDxFcsQ", 1),
        ("hour", "HkIlRrXTcsQ", 0),
        ("minute", "MRrXTcsQ", 0),
        ("second", "SrXTcsQ", 0),
        ("microsecond", "f", 0),
    ]:
        if not re.search(f"%-?[{conversions}]", pattern):
            date = date.replace(**{field: default}, **({"day": 1} if field == "month" else {}))
    return date


def main() -> None:
    generator = random.Random(1)
    for pattern in PATTERNS:
        dates = [generate_date(generator, pattern) for _ in range(300)]
        rows = "".join(f'a,n{i},"{format_date(date, pattern)}"\n' for i, date in enumerate(dates))
        expected = sorted({date.astimezone(UTC) for date in dates})
        command = ["sfdegree", "-q", "--summary", "--at", "every", "--columns", "u,v,t"]
        command += ["--date-format", pattern.removesuffix(".%f")]
        for time_zone in TIME_ZONES:
            table = subprocess.check_output(
                command, input="u,v,t\n" + rows, text=True, env={**os.environ, "TZ": time_zone}
            )
            cells = [line.split("\t") for line in table.splitlines()[1:]]
            context = f"--date-format '{pattern}' with TZ={time_zone}"
            assert [datetime.fromisoformat(row[-1]) for row in cells] == expected, context
            assert [float(row[3]) for row in cells] == [d.timestamp() for d in expected], context


if __name__ == "__main__":
    main()
