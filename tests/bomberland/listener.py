"""A Bomberland agent that gives no orders, and writes each packet to the file that its argument names."""

import os
import sys
from pathlib import Path

from websockets.sync.client import connect

with connect(os.environ["GAME_CONNECTION_STRING"], max_size=None) as server:
    packets = [str(packet) for packet in server]
Path(sys.argv[1]).write_text("\n".join(packets), encoding="utf-8")
