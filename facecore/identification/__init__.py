"""Enrolling people, and naming the faces in a photo."""
