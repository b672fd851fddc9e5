//! The name of a function: as the linker, the assembly and the programmer know it.

use cpp_demangle::DemangleOptions;
use gyre_ir::{Function, Ident};

/// The name of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol(pub Ident);

impl Symbol {
    /// The name of `function`.
    pub fn of(function: &Function) -> Self {
        Self(function.global().name().clone())
    }

    /// The name without quotes or escapes.
    pub fn raw(&self) -> String {
        self.0
            .as_bytes()
            .map_or_else(|| self.0.to_string(), |it| String::from_utf8_lossy(it).into())
    }

    /// The C++ or Rust name, or else the name as assembly spells it.
    pub fn readable(&self) -> String {
        let name = self.demangled(&DemangleOptions::new().no_return_type());
        name.map_or_else(|| format!("@{}", self.0), |name| printable(&name))
    }

    /// [`Self::readable`] without parameters and template arguments, for the middle of a sentence.
    pub(crate) fn brief(&self) -> String {
        let name = self.demangled(&DemangleOptions::new().no_return_type().no_params());
        let mut depth = 0;
        let is_outside = |character: &char| {
            let was_inside = depth > 0;
            depth += i32::from(*character == '<') - i32::from(*character == '>' && was_inside);
            !was_inside && depth == 0
        };
        match name {
            // Rust puts the type of a trait's method in brackets at the start, and C++ has `operator<`.
            Some(name) if name.starts_with('<') || name.contains("operator") => {
                printable(without_arguments(&name))
            }
            Some(name) => printable(
                name.chars()
                    .filter(is_outside)
                    .collect::<String>()
                    .replace("::::", "::")
                    .trim_end_matches("::"),
            ),
            None => printable(&self.raw()),
        }
    }

    /// Whether a user means this function by `name`.
    ///
    /// That is its symbol or its demangled name, from which parameters, a last list of template
    /// arguments and any leading namespaces may be left out.
    pub fn is_called(&self, name: &str) -> bool {
        let is_tail = |path: &str| {
            path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
        };
        let full = DemangleOptions::new().no_return_type();
        let mut paths = [full, full.no_params()].into_iter().filter_map(|it| self.demangled(&it));
        self.raw() == name || paths.any(|path| is_tail(&path) || is_tail(without_arguments(&path)))
    }

    fn demangled(&self, options: &DemangleOptions) -> Option<String> {
        let name = str::from_utf8(self.0.as_bytes()?).ok()?;
        // The demanglers accept more than symbols: `cpp_demangle` reads `f` as the type `float`.
        if !name.starts_with('_') {
            return None;
        }
        // Rust's older scheme is also valid C++, so it goes first.
        let rust = rustc_demangle::try_demangle(name).ok().map(|name| format!("{name:#}"));
        rust.or_else(|| cpp_demangle::Symbol::new(name).ok()?.demangle_with_options(options).ok())
    }
}

/// `a::f` for `a::f<int>` and `a::f::<i32>`.
fn without_arguments(path: &str) -> &str {
    let mut depth = 0;
    let start = path.rfind(|mark| {
        depth += i32::from(mark == '>') - i32::from(mark == '<');
        depth == 0
    });
    let start = start.filter(|_| path.ends_with('>'));
    start.map_or(path, |start| path[..start].trim_end_matches("::"))
}

/// `text` with its control characters escaped, so that it stays on one line of a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => result.extend(character.escape_default()),
            false => result.push(character),
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbol(name: &str) -> Symbol {
        Symbol(name.into())
    }

    #[test]
    fn only_mangled_names_are_demangled() {
        assert_eq!(
            symbol("_ZN2la3dotIdEET_PKS1_i").readable(),
            "la::dot<double>(double const*, int)"
        );
        assert_eq!(symbol("_ZN4demo3sum17h0123456789abcdefE").readable(), "demo::sum");
        assert_eq!(symbol("_RNvCs1234_4demo3sum").readable(), "demo::sum");
        assert_eq!(symbol("f").readable(), "@f");
        assert_eq!(symbol("a\nb").readable(), "@\"a\\0Ab\"");
    }

    #[test]
    fn a_function_has_many_names() {
        let dot = symbol("_ZN2la3dotIdEET_PKS1_i");
        for name in ["_ZN2la3dotIdEET_PKS1_i", "la::dot<double>", "la::dot", "dot"] {
            assert!(dot.is_called(name), "{name}");
        }
        assert!(!["ot", "la", "dot<int>", ""].iter().any(|name| dot.is_called(name)));
    }
}
