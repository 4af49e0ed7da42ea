"""An experiment: whether vectors learned from a project let recall match a paraphrase."""
