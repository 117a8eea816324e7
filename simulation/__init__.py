"""Home Assistant with made-up devices and a simulated clock, for tests, benchmarks and the demo."""
