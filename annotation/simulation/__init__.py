"""One simulated world with a known truth, for rehearsals, forecasts and benchmarks."""
