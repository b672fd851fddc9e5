//! Enums whose variants are keywords of LLVM's assembly.

macro_rules! keywords {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($variant:ident = $text:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How LLVM spells it.
            #[inline]
            pub const fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// The variant that LLVM spells this way.
            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $text.as_bytes() { return Some(Self::$variant); })*
                None
            }
        }
    };
}

pub(crate) use keywords;
