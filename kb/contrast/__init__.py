"""Tell a question from one that looks the same and asks something else. No measure of likeness can."""
