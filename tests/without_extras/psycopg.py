"""Hides the `team` extra from the processes that tests start, unless the test has a server.

They then run as a default install does. Huey would import the driver in each, which is slow.
"""

raise ModuleNotFoundError("No module named 'psycopg'", name="psycopg")
