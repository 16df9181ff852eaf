"""The Identify page's panels."""
