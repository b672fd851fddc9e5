//! Properties of the passes that take range checks out of loops.
