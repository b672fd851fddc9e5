//! How [`Flags`] are spelled.

use gyre_ir::Flags;

macro_rules! spellings {
    ($($flag:ident = $word:literal,)*) => {
        #[inline]
        pub(crate) fn parse(word: &[u8]) -> Option<Flags> {
            match word {
                $($word => Some(Flags::$flag),)*
                _ => None,
            }
        }

        /// Appends each flag after a space.
        pub(crate) fn write(mut flags: Flags, out: &mut Vec<u8>) {
            $(if flags.contains(Flags::$flag) {
                out.push(b' ');
                out.extend_from_slice($word);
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
    INBOUNDS = b"inbounds",
    NUSW = b"nusw",
    NUW = b"nuw",
    NSW = b"nsw",
    EXACT = b"exact",
    DISJOINT = b"disjoint",
    NNEG = b"nneg",
    SAMESIGN = b"samesign",
    FAST = b"fast",
    REASSOC = b"reassoc",
    NNAN = b"nnan",
    NINF = b"ninf",
    NSZ = b"nsz",
    ARCP = b"arcp",
    CONTRACT = b"contract",
    AFN = b"afn",
}
