"""Score ledgers against labelled ones."""
