//! Properties of the passes that remove redundant values, loads, stores and copies.
