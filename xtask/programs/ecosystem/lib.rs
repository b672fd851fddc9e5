//! Nothing is built here. The manifest only pins packages.
