"""What every part shares: errors, settings, declarations, seeds, hashes and the clock."""
