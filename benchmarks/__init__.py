"""Our speed and our answers beside the peers', in one run. See docs/benchmarks.md."""
