"""An author line as people: their names, their affiliations and who speaks."""
