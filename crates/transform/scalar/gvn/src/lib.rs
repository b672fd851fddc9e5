//! The gvn pass: removes redundant values and loads.
