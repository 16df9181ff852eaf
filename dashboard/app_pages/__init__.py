"""One script for each page: choose, call, draw."""
