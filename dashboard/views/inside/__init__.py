"""The Inside page's panels."""
