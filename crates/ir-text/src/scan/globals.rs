//! Variables, aliases and the headers of functions.
//!
//! What no pass asks about, such as visibility or a section, is checked and stays in the text.

use std::num::NonZeroU32;
use std::ops::Range;

use gyre_ir::entity::Entity;
use gyre_ir::{
    Compound, FunctionType, Global, GlobalId, GlobalKind, Ident, Linkage, Signature, Type, Variable,
};
use smallvec::SmallVec;

use super::{Definition, Form, Scanner, Section};
use crate::error::{ErrorKind, Limit, Parsed};
use crate::limits::MAX_BODY_BYTES;
use crate::parse::Parser;

/// A global that is not in the module yet, with offsets into the text.
pub(super) struct Scanned {
    pub(super) global: Global,
    pub(super) name_at: usize,
    pub(super) initializer: Option<usize>,
    /// Its own attributes, which wait for the groups that they name.
    pub(super) attributes: Option<usize>,
}

impl Scanner<'_> {
    /// The name that a definition gives. An empty one takes the next number.
    fn global_name(&mut self) -> Parsed<Ident> {
        let (at, least) = (self.p.at, self.next_global_number);
        let number = match self.p.name(b'@')?.to_ident() {
            Ident::Numbered(number) => Some(number).filter(|&number| u64::from(number) >= least),
            Ident::Named(name) if name.is_empty() => least.try_into().ok(),
            name => return Ok(name),
        };
        let number = number.ok_or_else(|| self.p.fault_at(at, ErrorKind::OutOfOrder(least)))?;
        self.next_global_number = u64::from(number) + 1;
        Ok(Ident::Numbered(number))
    }

    pub(super) fn variable_or_alias(&mut self) -> Parsed<()> {
        let (name_at, name) = (self.p.at, self.global_name()?);
        let p = &mut self.p;
        p.expect(b'=')?;
        let linkage = linkage(p);
        let mut variable = Variable { is_thread_local: thread_local(p)?, ..Variable::default() };
        let unnamed_addr = unnamed_addr(p);
        let mut global = Global::new(name, Type::VOID, GlobalKind::Alias);
        (global.linkage, global.unnamed_addr) =
            (linkage.unwrap_or(Linkage::External), unnamed_addr);
        let mut attributes = None;
        let initializer = if let Some(kind) = p.eat_keyword(indirect_kind) {
            global.kind = kind;
            let target = alias_target(p, &mut global)?;
            self.properties(&global, &mut variable)?;
            Some(target)
        } else {
            global.address_space = p.address_space()?.unwrap_or_default();
            variable.is_externally_initialized = p.eat_word("externally_initialized");
            variable.is_constant = p.eat_word("constant");
            if !variable.is_constant && !p.eat_word("global") {
                return Err(p.unexpected("`global`, `constant`, `alias` or `ifunc`"));
            }
            let is_external = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
            let initializer = (!is_external).then_some(p.at);
            global.value_type = if is_external { p.value_type()? } else { p.typed_constant()?.ty };
            self.properties(&global, &mut variable)?;
            attributes = Some(self.p.at);
            self.p.skip_attributes()?;
            global.kind = GlobalKind::Variable(variable);
            initializer
        };
        global.is_definition = initializer.is_some();
        self.globals.push(Scanned { global, name_at, initializer, attributes });
        Ok(())
    }

    /// What follows a variable or an alias, after commas.
    fn properties(&mut self, global: &Global, variable: &mut Variable) -> Parsed<()> {
        const SANITIZERS: &[&str] = &[
            "no_sanitize_address",
            "no_sanitize_hwaddress",
            "sanitize_address_dyninit",
            "sanitize_memtag",
        ];
        while self.p.eat(b',') {
            if self.p.eat_word("align") {
                variable.align = Some(self.p.alignment()?);
            } else if self.p.peek() == b'!' {
                attachment(&mut self.p)?;
            } else if self.p.eat_any(&["section", "partition", "code_model"]) {
                self.p.string()?;
            } else if !self.eat_comdat(global.name())? && !self.p.eat_any(SANITIZERS) {
                return Err(self.p.unexpected("a property such as `align` or `section`"));
            }
        }
        Ok(())
    }

    fn eat_comdat(&mut self, owner: &Ident) -> Parsed<bool> {
        let (at, p) = (self.p.at, &mut self.p);
        if !p.eat_word("comdat") {
            return Ok(false);
        }
        self.comdat_uses.push(match p.peek() {
            b'(' => p.parenthesized(|p| Ok((p.at, p.name(b'$')?.to_ident())))?,
            _ => (at, owner.clone()),
        });
        Ok(true)
    }

    pub(super) fn declaration(&mut self) -> Parsed<()> {
        while self.p.peek() == b'!' {
            attachment(&mut self.p)?;
        }
        let parameter_count = self.outline.parameter_names.len();
        let (function, _) = self.header()?;
        self.outline.parameter_names.truncate(parameter_count);
        self.globals.push(function);
        Ok(())
    }

    /// The rest of the definition whose `define` is at `start`.
    pub(super) fn definition(&mut self, start: usize) -> Parsed<()> {
        let first_parameter = self.outline.parameter_names.len();
        let (mut function, parameters) = self.header()?;
        let p = &mut self.p;
        while p.peek() == b'!' {
            function.global.has_profile |= attachment(p)? == b"prof";
        }
        let (tail, open) = (parameters.end..p.passed, p.at);
        p.expect(b'{')?;
        let body = open..super::bodies::end(p.text, open)?;
        if body.len() > MAX_BODY_BYTES {
            return Err(p.fault_at(open, ErrorKind::Limit(Limit::BodySize)));
        }
        p.seek(body.end);
        self.outline.add(Section::Definition, Form::Printed, start..body.end);
        let (id, head) = (GlobalId::from_index(self.globals.len()), start..parameters.start);
        self.outline.definitions.push(Definition { id, head, first_parameter, tail, body });
        function.global.is_definition = true;
        self.globals.push(function);
        Ok(())
    }

    /// A function up to its attachments or body, and the span of its parameters.
    fn header(&mut self) -> Parsed<(Scanned, Range<usize>)> {
        let p = &mut self.p;
        let linkage = linkage(p);
        p.convention()?;
        let mut signature = Signature { result: p.attributes()?, ..Signature::default() };
        let (result_at, result) = (p.at, p.any_type()?);
        p.require_result_type(result_at, result)?;
        let (name_at, name) = (p.at, self.global_name()?);
        let name_end = self.p.passed;
        let ty = self.parameters(result, &mut signature)?;
        let p = &mut self.p;
        let parameters = name_end..p.passed;
        let mut global = Global::new(name, ty, GlobalKind::Function(signature));
        global.linkage = linkage.unwrap_or(Linkage::External);
        global.unnamed_addr = unnamed_addr(p);
        global.address_space = p.address_space()?.unwrap_or(p.spaces.program);
        let attributes = Some(p.at);
        p.skip_attributes()?;
        self.function_properties(global.name())?;
        Ok((Scanned { global, name_at, initializer: None, attributes }, parameters))
    }

    fn parameters(&mut self, result: Type, signature: &mut Signature) -> Parsed<Type> {
        let mut function = FunctionType { result, params: SmallVec::new(), variadic: false };
        self.p.expect(b'(')?;
        self.p.list(b')', |p| {
            function.variadic = p.eat_ellipsis()?;
            if function.variadic {
                return Ok(());
            }
            function.params.push(p.parameter_type()?);
            signature.params.push(p.attributes()?);
            let name_at = NonZeroU32::new(p.at as u32).filter(|_| p.peek() == b'%');
            self.outline.parameter_names.push(name_at);
            name_at.map_or(Ok(()), |_| p.name(b'%').map(drop))
        })?;
        Ok(self.p.module.types().intern(&Compound::Function(function)))
    }

    fn function_properties(&mut self, name: &Ident) -> Parsed<()> {
        while self.p.peek().is_ascii_lowercase() {
            if self.p.eat_word("align") {
                self.p.alignment()?;
            } else if self.p.eat_any(&["personality", "prefix", "prologue"]) {
                self.p.typed_constant()?;
            } else if self.p.eat_any(&["section", "partition", "gc"]) {
                self.p.string()?;
            } else if !self.eat_comdat(name)? {
                break;
            }
        }
        Ok(())
    }
}

/// The linkage, if it is stated, and what may follow it.
fn linkage(p: &mut Parser) -> Option<Linkage> {
    let linkage = p.eat_keyword(Linkage::from_keyword);
    p.eat_any(&["dso_local", "dso_preemptable"]);
    p.eat_any(&["default", "hidden", "protected"]);
    p.eat_any(&["dllimport", "dllexport"]);
    linkage
}

fn thread_local(p: &mut Parser) -> Parsed<bool> {
    let is_thread_local = p.eat_word("thread_local");
    if is_thread_local && p.eat(b'(') {
        if !p.eat_any(&["localdynamic", "initialexec", "localexec"]) {
            return Err(p.unexpected("a model of thread-local storage"));
        }
        p.expect(b')')?;
    }
    Ok(is_thread_local)
}

fn unnamed_addr(p: &mut Parser) -> bool {
    p.eat_word("unnamed_addr") || p.eat_word("local_unnamed_addr")
}

fn indirect_kind(word: &[u8]) -> Option<GlobalKind> {
    match word {
        b"alias" => Some(GlobalKind::Alias),
        b"ifunc" => Some(GlobalKind::IFunc),
        _ => None,
    }
}

/// Reads the type and the target of an alias or ifunc, and returns where the target starts.
fn alias_target(p: &mut Parser, global: &mut Global) -> Parsed<usize> {
    global.value_type = p.any_type()?;
    p.expect(b',')?;
    let (at, target) = (p.at, p.initializer()?);
    let space = target.ty.address_space();
    global.address_space =
        space.ok_or_else(|| p.invalid_since(at, "the target must be a pointer"))?;
    Ok(at)
}

/// Returns its name.
fn attachment<'a>(p: &mut Parser<'a>) -> Parsed<&'a [u8]> {
    let name = p.metadata_name()?;
    p.node().map(|_| name)
}
