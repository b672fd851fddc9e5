//! Properties by family of passes, each with the generators that only it needs.

mod checks;
mod control;
mod memory;
mod nests;
mod vector;
