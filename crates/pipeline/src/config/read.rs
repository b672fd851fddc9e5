//! Reads a configuration file. Each value is checked as it is read, so that a fault has its line.

use std::fmt;

use gyre_options::{OptionValue, ValueKind};
use gyre_target::Version;
use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Config, field_name};
use crate::Suggestion;

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_struct("Config", &[], WholeFile)
    }
}

struct WholeFile;

impl<'de> Visitor<'de> for WholeFile {
    type Value = Config;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a configuration")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Config, M::Error> {
        let mut config = Config::default();
        let plain = ["version", "passes", "mtriple", "mcpu", "mattr", "target"];
        let mut keys = Keys::new(plain.into_iter().chain(config.sections()));
        while let Some(key) = map.next_key_seed(&mut keys)? {
            match key {
                "version" => _ = map.next_value::<Version<1>>()?,
                "passes" => {
                    config.passes = map.next_value()?;
                    config.pipeline().map_err(M::Error::custom)?;
                }
                "mtriple" => config.mtriple = map.next_value()?,
                "mcpu" => config.processor.cpu = map.next_value()?,
                "mattr" => config.processor.features = map.next_value()?,
                "target" => config.target = map.next_value()?,
                name => map.next_value_seed(Section { name, config: &mut config })?,
            }
        }
        if !keys.seen.contains(&"version") {
            return Err(M::Error::missing_field("version"));
        }
        Ok(config)
    }
}

/// The flags under one heading.
struct Section<'a> {
    name: &'static str,
    config: &'a mut Config,
}

impl<'de> DeserializeSeed<'de> for Section<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_struct(self.name, &[], self)
    }
}

impl<'de> Visitor<'de> for Section<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the options of `{}`", field_name(self.name))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let mut flags: Vec<_> =
            self.config.flags().filter(|it| it.1.section == self.name).collect();
        let mut keys = Keys::new(flags.iter().map(|it| it.0));
        while let Some(key) = map.next_key_seed(&mut keys)? {
            let (_, field) = flags.iter_mut().find(|it| it.0 == key).expect("it is among the keys");
            map.next_value_seed(Setting(field.value))?;
        }
        Ok(())
    }
}

/// The fields of a struct, each of which may come once. A key is read as its flag or section.
struct Keys {
    known: Vec<&'static str>,
    seen: Vec<&'static str>,
}

impl Keys {
    fn new(known: impl Iterator<Item = &'static str>) -> Self {
        Self { known: known.collect(), seen: Vec::new() }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Keys {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<&'static str, D::Error> {
        let Identifier::Any(name) = Identifier::deserialize(input)?;
        let Some(&key) = self.known.iter().find(|it| field_name(it) == name) else {
            let names: Vec<String> = self.known.iter().map(|it| field_name(it)).collect();
            let suggestion = Suggestion::among(&name, names.iter().map(String::as_str));
            return Err(D::Error::custom(format!("unknown field `{name}`{suggestion}")));
        };
        if self.seen.contains(&key) {
            return Err(D::Error::custom(format!("the field `{name}` is given twice")));
        }
        self.seen.push(key);
        Ok(key)
    }
}

/// A bare word: the name of a field, or of a variant.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

/// The value of one option.
struct Setting<'a>(&'a mut dyn OptionValue);

impl<'de> DeserializeSeed<'de> for Setting<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for Setting<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the value of an option")
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.0.set(None).map_err(E::custom)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let text = match self.0.kind() {
            ValueKind::Boolean => bool::deserialize(input)?.to_string(),
            ValueKind::Number(_) => i64::deserialize(input)?.to_string(),
            ValueKind::Word(words) => return input.deserialize_enum("option", words, self),
        };
        self.0.set(Some(&text)).map_err(D::Error::custom)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<(), A::Error> {
        let (Identifier::Any(word), variant) = input.variant()?;
        variant.unit_variant()?;
        self.0.set(Some(&word)).map_err(A::Error::custom)
    }
}
