"""A user's own graph: readers of files, and the steps that they share with objects from Python.

`graphs` and `objects` give a `RawGraph`, `node_data` gives labels and features keyed by node id, and
`assembly` joins them into a `Dataset`.
"""
