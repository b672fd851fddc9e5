//! Cargo needs a target here. Only the dependencies are of use.
