//! The one pass over a whole module. It checks every top-level item and skips every body.
//!
//! Names may be used before they are defined, so uses are noted on the way and resolved at the end.

mod bodies;
mod globals;
pub(crate) mod mentions;
mod outline;
mod plain_node;
mod resolve;

use std::ops::Range;

use gyre_ir::hash::Set;
use gyre_ir::{Compound, DataLayout, GlobalId, Ident, Md, Module, Type};
use memchr::memmem;

pub(crate) use outline::{Definition, Form, Item, Outline, Section};
pub(crate) use resolve::block_address_operands;

use crate::Options;
use crate::cursor::{Cursor, unescape, window};
use crate::error::{ErrorKind, Fault, Limit, Parsed};
use crate::indexed_text::Index;
use crate::limits::{MAX_INPUT_BYTES, MAX_TYPE_ALIAS_BYTES};
use crate::parse::Parser;

/// A part of a global that is decoded after the scan, with its offset.
type DeferredPart = (GlobalId, globals::Deferred, usize);

struct Scanner<'a> {
    p: Parser<'a>,
    outline: Outline,
    globals: Vec<globals::Scanned>,
    deferred: Vec<DeferredPart>,
    /// The nodes in `!llvm.module.flags`.
    flags: Vec<Md>,
    next_global_number: u64,
    /// Each named struct, with the offset of its name.
    structs: Vec<(Type, usize)>,
    comdats: Set<Ident>,
    comdat_uses: Vec<(usize, Ident)>,
}

pub(crate) fn scan(text: &[u8], options: &Options) -> Parsed<(Module, Index, Outline)> {
    let refuse = |kind| Err(Box::new(Fault { kind, span: 0..0 }));
    if text.len() > MAX_INPUT_BYTES {
        return refuse(ErrorKind::Limit(Limit::InputSize));
    } else if text.starts_with(b"BC\xC0\xDE") || text.starts_with(b"\xDE\xC0\x17\x0B") {
        return refuse(ErrorKind::Invalid("this is bitcode; `llvm-dis` turns it into assembly"));
    }
    let (mut module, mut outline, mut index) = <(Module, Outline, Index)>::default();
    let byte_order_mark = if text.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    let mut cursor = Cursor::new(text, byte_order_mark);
    target(&mut cursor, options, &mut module, &mut outline)?;

    index.nodes.reset(text.len());
    let mut scanner = Scanner {
        p: Parser::new(text, cursor.at, &module, &index),
        outline,
        globals: Vec::new(),
        deferred: Vec::new(),
        flags: Vec::new(),
        next_global_number: 0,
        structs: Vec::new(),
        comdats: Set::default(),
        comdat_uses: Vec::new(),
    };
    scanner.p.forward = Some(Vec::new());
    let mentions = scanner.items()?;
    let forward = scanner.resolve_all_but_globals()?;
    let (mut index, mut outline, globals, deferred) = scanner.into_parts();

    for scanned in globals {
        module.add_global(scanned.global).ok_or_else(|| cursor.redefined(scanned.name_at))?;
        index.initializers.push(scanned.initializer.map(|at| at as u32));
    }
    resolve::globals(Parser::new(text, 0, &module, &index), &forward, &mentions, &mut outline)?;
    resolve::complete_globals(text, &mut module, &index, &deferred)?;
    Ok((module, index, outline))
}

/// The directives that open a module. They come first because they decide address spaces.
fn target(
    cursor: &mut Cursor,
    options: &Options,
    module: &mut Module,
    outline: &mut Outline,
) -> Parsed<()> {
    let value = |cursor: &mut Cursor| -> Parsed<String> {
        cursor.expect(b'=')?;
        Ok(String::from_utf8_lossy(&unescape(cursor.string()?)).into_owned())
    };
    let (mut triple, mut layout) = (String::new(), None);
    loop {
        let start = cursor.at;
        if cursor.eat_word("source_filename") {
            value(cursor)?;
        } else if !cursor.eat_word("target") {
            break;
        } else if cursor.eat_word("triple") {
            triple = value(cursor)?;
            continue;
        } else if cursor.eat_word("datalayout") {
            let text = value(cursor)?;
            let parsed = (!text.is_empty()).then(|| text.parse::<DataLayout>()).transpose();
            layout = parsed.map_err(|why| cursor.fault_since(start, ErrorKind::DataLayout(why)))?;
        } else {
            return Err(cursor.unexpected("`triple` or `datalayout`"));
        }
        outline.add(Section::Target, Form::Respaced, start..cursor.passed);
    }
    module.set_target(options.triple.as_ref().unwrap_or(&triple), layout);
    if !module.triple().is_empty() {
        outline.add(Section::Target, Form::Triple, cursor.passed..cursor.passed);
    }
    Ok(())
}

impl Scanner<'_> {
    fn into_parts(self) -> (Index, Outline, Vec<globals::Scanned>, Vec<DeferredPart>) {
        let index = Index { flags: self.flags, ..self.p.index.into_owned() };
        (index, self.outline, self.globals, self.deferred)
    }

    /// Scans the rest, and returns the spans of the items whose text holds `blockaddress`.
    fn items(&mut self) -> Parsed<Vec<Range<usize>>> {
        let (finder, mut mentions) = (memmem::Finder::new("blockaddress"), Vec::new());
        while !self.p.is_done() {
            let start = self.p.at;
            self.item()?;
            // Now its text is in the cache. What is copied verbatim holds no such constant.
            if let Some(Item { form: Form::Respaced | Form::Printed, span, .. }) =
                self.outline.items.last()
                && span.start == start
                && finder.find(&self.p.text[span.clone()]).is_some()
            {
                mentions.push(span.clone());
            }
        }
        Ok(mentions)
    }

    #[inline(always)]
    fn item(&mut self) -> Parsed<()> {
        let start = self.p.at;
        let section = match self.p.peek() {
            b'!' => return self.metadata(),
            b'%' => self.type_definition().map(|()| Section::Types)?,
            b'$' => self.comdat().map(|()| Section::Comdats)?,
            b'@' => self.variable_or_alias().map(|()| Section::Variables)?,
            b'^' => return self.summary(),
            _ if self.p.eat_word("define") => return self.definition(start),
            _ if self.p.eat_word("declare") => {
                self.declaration().map(|()| Section::Declarations)?
            }
            _ if self.p.eat_word("attributes") => {
                self.p.attribute_group().map(|()| Section::Attributes)?
            }
            _ if self.p.eat_word("module") => {
                self.p.expect_word("asm")?;
                self.p.string().map(|_| Section::Assembly)?
            }
            _ => return self.use_list_order(),
        };
        let is_global = matches!(section, Section::Variables | Section::Declarations);
        let add = if is_global { Outline::add_global } else { Outline::add };
        add(&mut self.outline, section, Form::Respaced, start..self.p.passed);
        Ok(())
    }

    fn use_list_order(&mut self) -> Parsed<()> {
        let p = &mut self.p;
        if p.eat_word("uselistorder") {
            p.typed_constant()?;
        } else if p.eat_word("uselistorder_bb") {
            p.name(b'@')?;
            p.expect(b',')?;
            p.name(b'%')?;
        } else if matches!(p.word(), b"target" | b"source_filename") {
            return Err(p.invalid_at(p.at, "`target` and `source_filename` come before all else"));
        } else {
            return Err(p.unexpected("a top-level item"));
        }
        p.use_list_indices()
    }

    fn type_definition(&mut self) -> Parsed<()> {
        let (at, p) = (self.p.at, &mut self.p);
        let (name, types) = (p.name(b'%')?.to_ident(), p.module.types());
        p.expect(b'=')?;
        p.expect_word("type")?;
        if p.index.types.contains_key(&name) {
            return Err(p.redefined(at));
        }
        let mut ty = types.intern(&Compound::Named(name.clone()));
        if p.at_struct() {
            types.define_struct(name.clone(), p.struct_body()?);
            self.structs.push((ty, at));
        } else if !p.eat_word("opaque") {
            ty = p.any_type()?;
            if types.spelling(ty).len() > MAX_TYPE_ALIAS_BYTES {
                return Err(p.fault_at(at, ErrorKind::Limit(Limit::TypeAliasSize)));
            }
        }
        p.index.to_mut().types.insert(name, ty);
        Ok(())
    }

    fn comdat(&mut self) -> Parsed<()> {
        let (at, p) = (self.p.at, &mut self.p);
        if !self.comdats.insert(p.name(b'$')?.to_ident()) {
            return Err(p.redefined(at));
        }
        p.expect(b'=')?;
        p.expect_word("comdat")?;
        match p.eat_any(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"]) {
            true => Ok(()),
            false => Err(p.unexpected("a selection kind such as `any`")),
        }
    }

    /// An entry of a ThinLTO summary. It describes the old bodies, so it is passed and not kept.
    fn summary(&mut self) -> Parsed<()> {
        let p = &mut self.p;
        p.name(b'^')?;
        p.expect(b'=')?;
        if !p.eat_any(&["module", "gv", "typeid", "typeidCompatibleVTable", "flags", "blockcount"])
        {
            return Err(p.unexpected("the kind of a summary entry"));
        }
        p.expect(b':')?;
        if p.peek() == b'(' { p.skip_plain_parentheses() } else { p.number::<u64>().map(drop) }
    }

    fn metadata(&mut self) -> Parsed<()> {
        if self.plain_nodes()? {
            return Ok(());
        }
        let (start, p) = (self.p.at, &mut self.p);
        if let Ok(name) = p.metadata_name() {
            p.expect(b'=')?;
            p.expect(b'!')?;
            p.expect(b'{')?;
            let mut nodes = Vec::new();
            p.list(b'}', |p| p.node().map(|node| nodes.push(node)))?;
            if name == b"llvm.module.flags" {
                self.flags.append(&mut nodes);
            }
        } else {
            p.expect(b'!')?;
            let number = p.node_number(start)?;
            p.expect(b'=')?;
            let body = p.at;
            p.node_definition()?;
            p.index.to_mut().define_node(number, body).ok_or_else(|| p.redefined(start))?;
        }
        self.outline.add(Section::Metadata, Form::Respaced, start..self.p.passed);
        Ok(())
    }

    /// Passes consecutive lines that [`plain_node::check`] accepts, and returns whether there were any.
    #[inline(never)]
    fn plain_nodes(&mut self) -> Parsed<bool> {
        let (cursor, index) = (*self.p, self.p.index.to_mut());
        let (mut start, mut end) = (cursor.at, None);
        while let Some(plain) = plain_node::check(cursor.text, start, &mut index.nodes) {
            index.define_node(plain.number, plain.body).ok_or_else(|| cursor.redefined(start))?;
            (start, end) = (plain.end + 1, Some(plain.end));
            if window(cursor.text, plain.end) != Some(b"\n!") {
                break;
            }
        }
        let Some(end) = end else { return Ok(false) };
        self.outline.add(Section::Metadata, Form::Verbatim, cursor.at..end);
        self.p.seek(end);
        Ok(true)
    }
}
