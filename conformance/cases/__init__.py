"""Case files: reading them, and choosing among their cases."""
