"""The write path: the queue, and the processes that fill and drain it."""
