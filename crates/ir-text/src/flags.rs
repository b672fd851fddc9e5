//! How [`Flags`] are spelled.

use gyre_ir::Flags;

macro_rules! spellings {
    ($($flag:ident = $word:literal,)*) => {
        #[inline]
        pub(crate) fn parse(word: &[u8]) -> Option<Flags> {
            $(if word == $word.as_bytes() { return Some(Flags::$flag); })*
            None
        }

        /// Appends each flag after a space.
        pub(crate) fn write(mut flags: Flags, out: &mut Vec<u8>) {
            $(if flags.contains(Flags::$flag) {
                out.extend_from_slice(concat!(" ", $word).as_bytes());
                flags -= Flags::$flag;
                if flags.is_empty() {
                    return;
                }
            })*
        }
    };
}

// In LLVM's order, and each before the flags that it implies.
spellings! {
    INBOUNDS = "inbounds",
    NUSW = "nusw",
    NUW = "nuw",
    NSW = "nsw",
    EXACT = "exact",
    DISJOINT = "disjoint",
    NNEG = "nneg",
    SAMESIGN = "samesign",
    FAST = "fast",
    REASSOC = "reassoc",
    NNAN = "nnan",
    NINF = "ninf",
    NSZ = "nsz",
    ARCP = "arcp",
    CONTRACT = "contract",
    AFN = "afn",
}
