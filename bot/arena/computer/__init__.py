"""The computer's ways of fighting. Each is a function of a view and a random stream, and knows nothing else."""
