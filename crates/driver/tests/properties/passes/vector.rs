//! Properties of the vectorizers.
