"""Other tools' notations, respelled as ours."""
