"""The kinds of job, with one module for each. `kinds` lists them."""
