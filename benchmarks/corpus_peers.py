"""The miner beside one of the peers that the corpus comes with."""

import gc
import json
import sys
from functools import partial

from benchmarks.harness import SHARED, cpu_seconds, figure, ratio


def beside_peer(peer, folder, read, at_least):
    """Each page once on either side. A page on which the peer finds no rule is left out."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED))
    from peers import PEERS

    gc.collect()
    gc.freeze()  # or one collection of all that was imported would be charged to either side by chance

    ours = theirs = size = 0
    for path in sorted(SHARED.glob(f"corpus/tune/{folder}/*/*.html")):
        body, answer = path.read_bytes(), json.loads(path.with_suffix(".json").read_bytes())
        if taken := PEERS[peer](body, answer).get("cpu_ms"):
            theirs += taken / 1000
            ours += cpu_seconds(partial(read, body, answer["url"]))
            size += len(body) / 1e6
    ratio(f"miner beside {peer}, corpus {folder}", ours, theirs, at_least)
    figure(f"miner over the corpus's {folder}", 1000 * ours / size, "ms/MB")
