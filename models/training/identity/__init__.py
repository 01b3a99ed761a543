"""Trains the wireframe autoencoder of the published same-screen method."""
