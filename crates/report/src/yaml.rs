//! Remarks in the YAML that LLVM's tools read.

use std::fmt::{self, Display, Write};

use crate::{Position, Record};

/// One YAML document for each record.
pub fn yaml_records<'a>(records: impl Iterator<Item = &'a Record>) -> String {
    let mut text = String::new();
    for record in records {
        _ = write_record(record, &mut text);
    }
    text
}

fn write_record(record: &Record, out: &mut String) -> fmt::Result {
    writeln!(out, "--- !{}", record.kind)?;
    writeln!(out, "Pass:            {}", YamlScalar(&record.pass))?;
    writeln!(out, "Name:            {}", YamlScalar(&record.name))?;
    if let Some(Position { file, line, column, .. }) = &record.position {
        let file = YamlScalar(file);
        writeln!(out, "DebugLoc:        {{ File: {file}, Line: {line}, Column: {column} }}")?;
    }
    writeln!(out, "Function:        {}", YamlScalar(&record.function))?;
    writeln!(out, "Args:")?;
    writeln!(out, "  - String:          'loop '")?;
    if !record.header.is_empty() {
        writeln!(out, "  - Loop:            {}", YamlScalar(&record.header))?;
    }
    writeln!(out, "  - String:          ': '")?;
    writeln!(out, "  - String:          {}", YamlScalar(&record.message))?;
    writeln!(out, "...")
}

/// A string in the lightest quotes that keep it one. LLVM's reader undoes no escapes, so a general
/// YAML writer's choice of style would show in its output.
struct YamlScalar<'a>(&'a str);

impl Display for YamlScalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
        let text = self.0;
        let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
            && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
            && text.contains(|it: char| it.is_ascii_alphabetic())
            && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
        if is_word {
            return f.write_str(text);
        } else if !text.contains(needs_escape) {
            return write!(f, "'{}'", text.replace('\'', "''"));
        }
        f.write_char('"')?;
        text.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            _ if needs_escape(character) => write!(f, "\\u{:04X}", u32::from(character)),
            _ => f.write_char(character),
        })?;
        f.write_char('"')
    }
}

/// Whether YAML takes a character for a line break, or does not allow it as it is.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

#[cfg(test)]
mod tests {
    use super::YamlScalar;

    #[test]
    fn a_string_stays_a_string() {
        let spelled = ["loop-unroll", "No", "12", "", "it's: [x]", "a\n\"b"]
            .map(|it| YamlScalar(it).to_string());
        assert_eq!(
            spelled,
            ["loop-unroll", "'No'", "'12'", "''", "'it''s: [x]'", r#""a\u000A\"b""#]
        );
    }
}
