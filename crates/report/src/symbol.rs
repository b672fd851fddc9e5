//! The name of a function: as the linker, the assembly and the programmer know it.

use cpp_demangle::DemangleOptions;
use gyre_ir::{Function, Ident, MdKind};

use crate::position::field;

/// What all the entry points of Rust's allocator are called.
pub(crate) const ALLOCATOR: &str = "the allocator";
/// A longer heading leaves out the function's parameters.
const LONGEST_SIGNATURE: usize = 80;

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

    /// The heading of a function. With debug information, it tells the instances of a Rust generic apart.
    pub(crate) fn title(function: &Function) -> String {
        let symbol = Self::of(function);
        let subprogram = function.global().attachment(MdKind::Dbg);
        let Some(name) = subprogram.and_then(|it| field(function, it, "name")) else {
            return symbol.readable();
        };
        let title = match symbol.demangled(&DemangleOptions::new().no_return_type()) {
            Some(path) if symbol.is_rust() && !path.ends_with('>') => {
                let arguments = &name[without_arguments(&name).len()..];
                path + &without_modules(arguments)
            }
            Some(signature) if signature.len() > LONGEST_SIGNATURE && !symbol.is_rust() => {
                let path = symbol.demangled(&DemangleOptions::new().no_return_type().no_params());
                path.map_or(signature, |path| path + "(...)")
            }
            Some(signature) => signature,
            None => symbol.raw(),
        };
        printable(&title)
    }

    pub(crate) fn is_rust(&self) -> bool {
        let name = self.raw();
        // In the older scheme, only the hash at the end tells it from C++.
        rustc_demangle::try_demangle(&name).is_ok_and(|it| it.to_string() != format!("{it:#}"))
    }

    /// The name without parameters, template arguments and Rust's modules, for the middle of a sentence.
    pub(crate) fn brief(&self) -> String {
        let Some(name) = self.demangled(&DemangleOptions::new().no_return_type().no_params())
        else {
            return printable(&self.raw());
        };
        printable(&match name.strip_prefix('<') {
            _ if name.starts_with("__rustc::__rust_") => ALLOCATOR.to_owned(),
            _ if name.contains("operator") => without_arguments(&name).to_owned(),
            // Rust puts the type of a method in brackets at the start.
            Some(rest) => {
                let ty = rest.split(['<', '>']).next().and_then(|it| it.split(" as ").next());
                let method = without_brackets(&name);
                without_modules(&format!("{}{method}", ty.unwrap_or_default()))
            }
            None if self.is_rust() => without_modules(&without_brackets(&name)),
            None => without_brackets(&name),
        })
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
pub(crate) fn without_arguments(path: &str) -> &str {
    let mut depth = 0;
    let start = path.replace("->", "  ").rfind(|mark| {
        depth += i32::from(mark == '>') - i32::from(mark == '<');
        depth == 0
    });
    let start = start.filter(|_| path.ends_with('>'));
    start.map_or(path, |start| path[..start].trim_end_matches("::"))
}

/// `A::f` for `A<int>::f<char>` and `A::f::<i32>`.
fn without_brackets(path: &str) -> String {
    let mut depth = 0;
    let is_outside = |character: &char| {
        let was_inside = depth > 0;
        depth += i32::from(*character == '<') - i32::from(*character == '>' && was_inside);
        !was_inside && depth == 0
    };
    let path: String = path.replace("->", "").chars().filter(is_outside).collect();
    path.replace("::::", "::").trim_end_matches("::").to_owned()
}

/// `Vec<Team>::push` for `alloc::vec::Vec<league::Team>::push`. A closure keeps its function.
fn without_modules(path: &str) -> String {
    let (mut result, mut pieces) = (String::new(), path.split("::").peekable());
    while let Some(piece) = pieces.next() {
        let before = piece.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        let is_module =
            piece[before.len()..].starts_with(|it: char| it.is_lowercase() || it == '_');
        match pieces.peek() {
            Some(next) if is_module && !next.starts_with('{') => result += before,
            Some(_) => result.extend([piece, "::"]),
            None => result += piece,
        }
    }
    result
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
    fn a_brief_name_has_only_the_type_and_the_function() {
        let grow = "_ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h0123456789abcdefE";
        assert_eq!(symbol(grow).brief(), "RawVec::grow_one");
        assert_eq!(symbol("_RNvCs1234_4demo3sum").brief(), "sum");
        assert_eq!(symbol("_ZN2la3dotIdEET_PKS1_i").brief(), "la::dot");
        assert_eq!(symbol("_ZN2la5totalE").brief(), "la::total");
        assert_eq!(without_arguments("sort_by<T, fn(&T) -> Ordering>"), "sort_by");
        assert_eq!(without_modules("<a::B<a::f::{closure#1}>, u8>"), "<B<f::{closure#1}>, u8>");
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
