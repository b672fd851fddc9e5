//! Keywords that are padded at compile time, so that each is copied with one move.

#[derive(Clone, Copy)]
pub(super) struct Keyword {
    pub(super) bytes: [u8; 24],
    pub(super) len: u8,
}

impl Keyword {
    pub(super) const fn new(word: &str) -> Self {
        let mut bytes = [0; 24];
        bytes.split_at_mut(word.len()).0.copy_from_slice(word.as_bytes());
        Self { bytes, len: word.len() as u8 }
    }
}

/// The [`Keyword`] of a variant of one of the IR's keyword enums.
macro_rules! padded {
    ($kind:ty, $variant:expr) => {{
        use $crate::print::keyword::Keyword;
        static TABLE: [Keyword; <$kind>::ALL.len()] = {
            let (mut table, mut index) = ([Keyword::new(""); <$kind>::ALL.len()], 0);
            while index < table.len() {
                table[index] = Keyword::new(<$kind>::ALL[index].keyword());
                index += 1;
            }
            table
        };
        &TABLE[$variant as usize]
    }};
}

pub(super) use padded;
