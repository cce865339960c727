"""The commands for a plugin's author: start a plugin, and check it."""
