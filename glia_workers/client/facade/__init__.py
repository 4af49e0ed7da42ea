"""The methods of `Memory`, one job to a module. `client/memory` puts them together."""
