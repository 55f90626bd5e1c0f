"""What the language model is asked, and how its answers are read and checked."""
