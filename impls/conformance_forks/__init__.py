"""Public forks of Caffe, one package each. docs/forks.md says what a package holds."""
