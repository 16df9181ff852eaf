"""The Compare page's panels."""
