"""Benchmarks. Each module runs alone as `python -m benchmarks.SUBJECT`; `make bench` runs them all."""
