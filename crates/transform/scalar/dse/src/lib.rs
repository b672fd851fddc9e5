//! The dse pass: removes stores that nothing reads.
