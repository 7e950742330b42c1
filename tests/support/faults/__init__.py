"""Fault trials: break a deploy at a seeded point between upload and activation, and see what is left."""
