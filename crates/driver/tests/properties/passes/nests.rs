//! Properties of the passes that reorder the iterations of a nest.
