//! The jump-threading pass: sends an edge past a branch that it decides.
