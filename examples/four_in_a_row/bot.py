"""A Connect Four bot that plays as near to the middle as it can."""

import json
import sys

for line in sys.stdin:
    columns = json.loads(line)["columns"]
    print(next(column for column in (3, 2, 4, 1, 5, 0, 6) if len(columns[column]) < 6), flush=True)
