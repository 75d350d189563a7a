"""What a backend is, how one is found and loaded, and the adapters for plain functions and for programs."""
