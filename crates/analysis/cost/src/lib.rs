//! What instructions cost, and whether they may be copied.
