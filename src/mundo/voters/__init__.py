"""Who votes for each protein, and with what weight."""
