"""Benchmarks. Each prints Markdown for the docs; speeds are ratios within one run."""
