"""One module a task: how it splits, what it hands over and how it scores."""
