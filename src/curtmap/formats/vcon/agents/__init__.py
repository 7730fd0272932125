"""Read and write an agent's tool calls, results and reasoning, as events or traces."""
