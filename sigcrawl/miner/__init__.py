"""The path-label miner: labels, regions, records. It knows nothing of talks or prices."""
