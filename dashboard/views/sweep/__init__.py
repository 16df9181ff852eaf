"""The Sweep page's panels."""
