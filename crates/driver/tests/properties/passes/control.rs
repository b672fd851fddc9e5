//! Properties of the passes that decide branches, or move them.
