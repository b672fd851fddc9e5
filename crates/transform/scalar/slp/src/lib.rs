//! The slp-vectorizer pass: vectorizes straight-line code.
