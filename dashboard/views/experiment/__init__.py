"""The Experiment page's panels."""
