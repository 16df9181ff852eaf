"""From folders, archives, lists and matrices to a face set."""
