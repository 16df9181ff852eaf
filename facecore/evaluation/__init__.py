"""Running experiments, and measuring and comparing what they give."""
