"""Metrics, and what the tasks compute from a prediction. Algorithms may use the metrics too."""
