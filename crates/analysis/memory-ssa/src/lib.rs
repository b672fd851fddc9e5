//! Memory SSA: which write each access may see.
