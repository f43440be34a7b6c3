"""Sources, the runner, downloads and the scheduler."""
