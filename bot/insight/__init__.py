"""What the support lead learns from past conversations: figures, gaps, quality findings and reasons."""
