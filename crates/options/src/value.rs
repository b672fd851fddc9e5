//! The types that an option may have, and their values as text.

use std::str::FromStr;

use gyre_cost::Cost;

/// What an option may be set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// `true` or `false`.
    Boolean,
    /// An integer, with the word that stands for it in `--help`.
    Number(&'static str),
    /// One of these words.
    Word(&'static [&'static str]),
}

/// The type of an option. Flags, parameters and configurations all set it through text.
pub trait OptionValue {
    /// What it may be set to.
    fn kind(&self) -> ValueKind;

    /// Its value, or `None` if that is left to the level, the target or the loop.
    fn text(&self) -> Option<String>;

    /// The reverse of [`Self::text`]. An error says what was expected.
    fn set(&mut self, text: Option<&str>) -> Result<(), String>;
}

/// Lets an enum be an option. Derive `strum`'s `EnumString`, `VariantNames` and `AsRefStr` for it.
pub trait Choice: FromStr + AsRef<str> + strum::VariantNames {}

impl<T: Choice> OptionValue for T {
    fn kind(&self) -> ValueKind {
        ValueKind::Word(T::VARIANTS)
    }

    fn text(&self) -> Option<String> {
        Some(self.as_ref().to_owned())
    }

    fn set(&mut self, text: Option<&str>) -> Result<(), String> {
        let value = text.and_then(|text| text.parse().ok());
        *self = value.ok_or_else(|| format!("expected one of {}", T::VARIANTS.join(", ")))?;
        Ok(())
    }
}

macro_rules! primitives {
    ($($ty:ty: $kind:expr, $expected:literal;)*) => {$(
        impl OptionValue for $ty {
            fn kind(&self) -> ValueKind {
                $kind
            }

            fn text(&self) -> Option<String> {
                Some(self.to_string())
            }

            fn set(&mut self, text: Option<&str>) -> Result<(), String> {
                *self = text.and_then(|text| text.parse().ok()).ok_or($expected)?;
                Ok(())
            }
        }
    )*};
}

primitives! {
    bool: ValueKind::Boolean, "expected true or false";
    u32: ValueKind::Number("N"), "expected an integer from 0 to 4294967295";
    i32: ValueKind::Number("N"), "expected an integer from -2147483648 to 2147483647";
}

impl OptionValue for Cost {
    fn kind(&self) -> ValueKind {
        ValueKind::Number("SIZE")
    }

    fn text(&self) -> Option<String> {
        self.0.text()
    }

    fn set(&mut self, text: Option<&str>) -> Result<(), String> {
        self.0.set(text)
    }
}

impl<T: OptionValue + Default> OptionValue for Option<T> {
    fn kind(&self) -> ValueKind {
        T::default().kind()
    }

    fn text(&self) -> Option<String> {
        self.as_ref()?.text()
    }

    fn set(&mut self, text: Option<&str>) -> Result<(), String> {
        let mut value = T::default();
        *self = match text {
            Some(_) => value.set(text).map(|()| Some(value))?,
            None => None,
        };
        Ok(())
    }
}
