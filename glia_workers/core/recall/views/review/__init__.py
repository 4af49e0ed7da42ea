"""Finding what needs a decision. `agenda` is the outline, and lists the sources."""
