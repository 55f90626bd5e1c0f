"""Why a bill differs from the one before, from their lines alone."""
