//! Variables, aliases and the headers of functions.

use std::num::NonZeroU32;
use std::ops::Range;

use gyre_ir::entity::Entity;
use gyre_ir::{
    Compound, DllStorage, FunctionType, Global, GlobalId, GlobalKind, Ident, Linkage, Signature,
    Symbol, ThreadLocal, Type, UnnamedAddr, Variable, Visibility,
};
use smallvec::SmallVec;

use super::{Definition, Form, Scanner, Section};
use crate::cursor::unescape;
use crate::error::{ErrorKind, Limit, Parsed};
use crate::limits::MAX_BODY_BYTES;
use crate::parse::Parser;
use crate::print::respaced;

/// A global that is not in the module yet, with offsets into the text.
pub(super) struct Scanned {
    pub(super) global: Global,
    pub(super) name_at: usize,
    pub(super) initializer: Option<usize>,
    /// Its own attributes, which wait for the groups that they name.
    pub(super) attributes: Option<usize>,
}

/// A part of a global that may name what is defined later, and so is decoded after the scan.
#[derive(Clone, Copy)]
pub(super) enum Deferred {
    Attachment,
    Personality,
    Prefix,
    Prologue,
}

/// The words that open a global.
struct Linking {
    linkage: Option<Linkage>,
    is_dso_local: bool,
    visibility: Option<Visibility>,
    dll_storage: Option<DllStorage>,
}

impl Linking {
    fn parse(p: &mut Parser) -> Self {
        let linkage = p.eat_keyword(Linkage::from_keyword);
        let is_dso_local = !p.eat_word("dso_preemptable") && p.eat_word("dso_local");
        let visibility =
            if p.eat_word("default") { None } else { p.eat_keyword(Visibility::from_keyword) };
        let dll_storage = p.eat_keyword(DllStorage::from_keyword);
        Self { linkage, is_dso_local, visibility, dll_storage }
    }

    fn apply(&self, global: &mut Global) {
        global.linkage = self.linkage.unwrap_or(Linkage::External);
        global.is_dso_local = self.is_dso_local;
        (global.visibility, global.dll_storage) = (self.visibility, self.dll_storage);
    }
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
        let (linking, mut variable) = (Linking::parse(p), Variable::default());
        let mut global = Global::new(name, Type::VOID, GlobalKind::Alias);
        linking.apply(&mut global);
        global.thread_local = thread_local(p)?;
        global.unnamed_addr = p.eat_keyword(UnnamedAddr::from_keyword);
        let mut attributes = None;
        let initializer = if let Some(kind) = p.eat_keyword(indirect_kind) {
            global.kind = kind;
            let target = alias_target(p, &mut global)?;
            self.properties(&mut global, &mut variable)?;
            Some(target)
        } else {
            global.address_space = p.address_space()?.unwrap_or_default();
            variable.is_externally_initialized = p.eat_word("externally_initialized");
            variable.is_constant = p.eat_word("constant");
            if !variable.is_constant && !p.eat_word("global") {
                return Err(p.unexpected("`global`, `constant`, `alias` or `ifunc`"));
            }
            let is_external =
                matches!(linking.linkage, Some(Linkage::External | Linkage::ExternWeak));
            let initializer = (!is_external).then_some(p.at);
            global.value_type = if is_external { p.value_type()? } else { p.typed_constant()?.ty };
            self.properties(&mut global, &mut variable)?;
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
    fn properties(&mut self, global: &mut Global, variable: &mut Variable) -> Parsed<()> {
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
                self.attachment()?;
            } else if self.p.eat_word("code_model") {
                global.placement.code_model = Some(symbol(&mut self.p)?);
            } else if let Some(&mark) = SANITIZERS.iter().find(|it| self.p.eat_word(it)) {
                global.placement.sanitizer_marks.push(mark);
            } else if !self.eat_placement(global)? {
                return Err(self.p.unexpected("a property such as `align` or `section`"));
            }
        }
        Ok(())
    }

    /// A section, a partition or a comdat.
    fn eat_placement(&mut self, global: &mut Global) -> Parsed<bool> {
        let (at, p) = (self.p.at, &mut self.p);
        if p.eat_word("section") {
            global.placement.section = Some(symbol(p)?);
        } else if p.eat_word("partition") {
            global.placement.partition = Some(symbol(p)?);
        } else if p.eat_word("comdat") {
            let (at, comdat) = match p.peek() {
                b'(' => p.parenthesized(|p| Ok((p.at, p.name(b'$')?.to_ident())))?,
                _ => (at, global.name().clone()),
            };
            self.comdat_uses.push((at, comdat.clone()));
            global.placement.comdat = Some(comdat);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Notes that a part of the global that is being scanned comes next.
    fn defer(&mut self, part: Deferred) {
        self.deferred.push((GlobalId::from_index(self.globals.len()), part, self.p.at));
    }

    fn attachment(&mut self) -> Parsed<()> {
        self.defer(Deferred::Attachment);
        self.p.metadata_name()?;
        self.p.node().map(drop)
    }

    pub(super) fn declaration(&mut self) -> Parsed<()> {
        while self.p.peek() == b'!' {
            self.attachment()?;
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
        while self.p.peek() == b'!' {
            self.attachment()?;
        }
        let p = &mut self.p;
        let (tail, open) = (parameters.end..p.passed, p.at);
        p.expect(b'{')?;
        let body = open..super::bodies::end(p.text, open)?;
        if body.len() > MAX_BODY_BYTES {
            return Err(p.fault_at(open, ErrorKind::Limit(Limit::BodySize)));
        }
        p.seek(body.end);
        self.outline.add_global(Section::Definition, Form::Printed, start..body.end);
        let (id, head) = (GlobalId::from_index(self.globals.len()), start..parameters.start);
        self.outline.definitions.push(Definition { id, head, first_parameter, tail, body });
        function.global.is_definition = true;
        self.globals.push(function);
        Ok(())
    }

    /// A function up to its attachments or body, and the span of its parameters.
    fn header(&mut self) -> Parsed<(Scanned, Range<usize>)> {
        let p = &mut self.p;
        let linking = Linking::parse(p);
        let convention = p.convention()?.map(|text| p.module.symbol(&respaced(text)));
        let mut signature =
            Signature { convention, result: p.attributes()?, ..Signature::default() };
        let (result_at, result) = (p.at, p.any_type()?);
        p.require_result_type(result_at, result)?;
        let (name_at, name) = (p.at, self.global_name()?);
        let name_end = self.p.passed;
        let ty = self.parameters(result, &mut signature)?;
        let p = &mut self.p;
        let parameters = name_end..p.passed;
        let mut global = Global::new(name, ty, GlobalKind::Function(signature));
        linking.apply(&mut global);
        global.unnamed_addr = p.eat_keyword(UnnamedAddr::from_keyword);
        global.address_space = p.address_space()?.unwrap_or(p.spaces.program);
        let attributes = Some(p.at);
        p.skip_attributes()?;
        self.function_properties(&mut global)?;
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

    fn function_properties(&mut self, global: &mut Global) -> Parsed<()> {
        while self.p.peek().is_ascii_lowercase() {
            if self.p.eat_word("align") {
                global.placement.code_align = Some(self.p.alignment()?);
            } else if let Some(part) = self.p.eat_keyword(header_constant) {
                self.defer(part);
                self.p.typed_constant()?;
            } else if let GlobalKind::Function(signature) = &mut global.kind
                && self.p.eat_word("gc")
            {
                signature.gc = Some(symbol(&mut self.p)?);
            } else if !self.eat_placement(global)? {
                break;
            }
        }
        Ok(())
    }
}

fn header_constant(word: &[u8]) -> Option<Deferred> {
    match word {
        b"personality" => Some(Deferred::Personality),
        b"prefix" => Some(Deferred::Prefix),
        b"prologue" => Some(Deferred::Prologue),
        _ => None,
    }
}

fn symbol(p: &mut Parser) -> Parsed<Symbol> {
    let text = p.string()?;
    Ok(p.module.symbol(&unescape(text)))
}

fn thread_local(p: &mut Parser) -> Parsed<Option<ThreadLocal>> {
    if !p.eat_word("thread_local") {
        return Ok(None);
    } else if p.peek() != b'(' {
        return Ok(Some(ThreadLocal::GeneralDynamic));
    }
    let named = |word: &[u8]| {
        ThreadLocal::from_keyword(word).filter(|&it| it != ThreadLocal::GeneralDynamic)
    };
    p.parenthesized(|p| p.keyword("a model of thread-local storage", named)).map(Some)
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
