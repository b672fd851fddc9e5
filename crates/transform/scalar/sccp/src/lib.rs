//! The sccp and correlated-propagation passes: constants and ranges along paths.
