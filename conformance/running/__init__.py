"""Many cases on a backend, in this process or in worker processes."""
