"""The Published results page's panels."""
