"""Sum up the readings that uplink.py has noted."""

import os
from pathlib import Path

readings = [int(line) for line in Path(os.environ["CROSSFLEET_DATA"], "readings").read_text().split()]
print(f"{len(readings)} readings, from {min(readings)} to {max(readings)} degrees")
