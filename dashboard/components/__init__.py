"""Controls and result panels."""
