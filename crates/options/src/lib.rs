//! Declares the options of a pass once. Their flags, help, defaults, pipeline parameters and fields
//! in configuration files all derive from that.
//!
//! ```
//! use gyre_options::{Declared, options};
//!
//! options! {
//!     /// The pass, with its options.
//!     #[derive(Clone, Copy)]
//!     pub struct Inline in "Inlining" {
//!         /// The largest callee to inline.
//!         pub threshold: u32 = 225 => flag("inline-threshold"),
//!         /// Inline only `alwaysinline` functions.
//!         pub is_mandatory: bool = false => parameter("only-mandatory"),
//!         /// Only the library can set this.
//!         pub rounds: u32 = 4,
//!     }
//! }
//!
//! let mut pass = Inline::default();
//! let threshold = &mut pass.fields()[0];
//! assert_eq!((threshold.flag, threshold.value.text()), (Some("inline-threshold"), Some("225".into())));
//! threshold.value.set(Some("9")).unwrap();
//! assert_eq!(pass.threshold, 9);
//! ```
//!
//! That gives `-inline-threshold=9` under the heading "Inlining" of `--help`, `inlining: (inline_threshold: 9)`
//! in a configuration, and `inline<only-mandatory>` and `inline<no-only-mandatory>` in a pipeline.
//! Users keep configurations, so a flag and its section may never be renamed.

mod value;

pub use value::{Choice, OptionValue, ValueKind};

/// A struct that [`options!`] has declared.
pub trait Declared {
    /// Its options, with those of the structs inside it.
    fn fields(&mut self) -> Vec<Field<'_>>;
}

/// One option. [`options!`] may call its methods after `=>`.
pub struct Field<'a> {
    /// One capitalized word: the heading in `--help` and, in lower case, the field of a configuration.
    pub section: &'static str,
    /// Its doc comment.
    pub help: &'static str,
    /// Its flag, without dashes in front.
    pub flag: Option<&'static str>,
    /// Its name as a parameter of the pass.
    pub parameter: Option<&'static str>,
    /// What it is set to.
    pub value: &'a mut dyn OptionValue,
}

impl Field<'_> {
    /// Gives it a flag, and with that a field in configurations.
    pub fn flag(self, name: &'static str) -> Self {
        Self { flag: Some(name), ..self }
    }

    /// Gives it a parameter: `name` and `no-name` for a boolean, and else `name=VALUE`.
    pub fn parameter(self, name: &'static str) -> Self {
        Self { parameter: Some(name), ..self }
    }

    /// Puts it in another section than its struct's.
    pub fn section(self, section: &'static str) -> Self {
        Self { section, ..self }
    }
}

/// Declares a struct of options, its [`Default`] and its [`Declared`]. [The crate](crate) has an example.
///
/// A field without a default is another such struct, whose options it includes.
#[macro_export]
macro_rules! options {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident in $section:literal {$(
            $(#[doc = $help:literal])+
            pub $field:ident: $ty:ty $(= $default:expr $(=> $($method:ident($argument:literal)).+)?)?,
        )*}
    ) => {
        $(#[$attribute])*
        $visibility struct $name {$(
            $(#[doc = $help])+
            pub $field: $ty,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::options!(@default $($default)?),)* }
            }
        }

        impl $crate::Declared for $name {
            fn fields(&mut self) -> Vec<$crate::Field<'_>> {
                let mut fields = Vec::new();
                $(fields.extend($crate::options!(
                    @fields &mut self.$field, $section, concat!($($help),+) $(, [$($($method($argument))+)?])?
                ));)*
                fields
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@fields $value:expr, $section:expr, $help:expr) => { $crate::Declared::fields($value) };
    (@fields $value:expr, $section:expr, $help:expr, []) => { None::<$crate::Field<'_>> };
    (@fields $value:expr, $section:expr, $help:expr, [$($method:ident($argument:literal))+]) => {
        Some(
            $crate::Field {
                section: $section,
                help: $help.trim_ascii(),
                flag: None,
                parameter: None,
                value: $value,
            }
            $(.$method($argument))+
        )
    };
}
