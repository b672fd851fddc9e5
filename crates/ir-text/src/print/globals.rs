//! Globals as the IR describes them, for where there is no text to copy.

use gyre_ir::{Attributes, Global, GlobalId, GlobalKind, Linkage, Module, Variable};

use super::text::Text;

impl Text {
    /// The directives and struct types that open a module.
    pub(super) fn preamble(&mut self, module: &Module) {
        if let Some(layout) = module.data_layout().and_then(|layout| layout.stated()) {
            self.put(format!("target datalayout = \"{layout}\"\n"));
        }
        if !module.triple().is_empty() {
            self.triple(module);
            self.put("\n");
        }
        for (name, body) in module.types().named_structs() {
            self.ident(b'%', name);
            self.put(" = type ");
            match body {
                Some(literal) => self.ty(module, literal),
                None => self.put("opaque"),
            }
            self.put("\n");
        }
    }

    pub(super) fn triple(&mut self, module: &Module) {
        self.put("target triple = ");
        self.quoted(module.triple().as_bytes());
    }

    /// The line for any global but a function with a body.
    pub(super) fn global_line(&mut self, module: &Module, id: GlobalId) {
        let global = module.global(id);
        let variable = match global.kind {
            GlobalKind::Function(_) => return self.declaration(module, global),
            GlobalKind::Variable(variable) => variable,
            GlobalKind::Alias | GlobalKind::IFunc => Variable::default(),
        };
        let initializer = module.initializer(id);
        self.ident(b'@', global.name());
        self.put(" =");
        match global.linkage {
            Linkage::External if initializer.is_some() => {}
            linkage => self.put_spaced(linkage.keyword().as_bytes()),
        }
        self.put_if(variable.is_thread_local, " thread_local");
        self.put_if(global.unnamed_addr, LOCAL_UNNAMED_ADDR);
        let is_variable = matches!(global.kind, GlobalKind::Variable(_));
        if is_variable && global.address_space.0 != 0 {
            self.put(format!(" addrspace({})", global.address_space.0));
        }
        self.put_if(variable.is_externally_initialized, " externally_initialized");
        self.put(match global.kind {
            GlobalKind::Alias => " alias ",
            GlobalKind::IFunc => " ifunc ",
            _ if variable.is_constant => " constant ",
            _ => " global ",
        });
        self.ty(module, global.value_type);
        if let Some(initializer) = initializer {
            self.put(if is_variable { " " } else { ", " });
            let put = if is_variable { Self::constant } else { Self::typed_constant };
            put(self, module, initializer);
        }
        if let Some(align) = variable.align {
            self.put(format!(", align {}", align.bytes()));
        }
        self.put("\n");
    }

    pub(super) fn declaration(&mut self, module: &Module, function: &Global) {
        self.put("declare");
        self.put_if(function.linkage == Linkage::ExternWeak, " extern_weak");
        self.result_and_name(module, function);
        self.parameters(module, function, |_, _| {});
        self.header_tail(module, function);
        self.put("\n");
    }

    /// From `define` to the name.
    pub(super) fn header_head(&mut self, module: &Module, function: &Global) {
        self.put("define");
        if function.linkage != Linkage::External {
            self.put_spaced(function.linkage.keyword().as_bytes());
        }
        self.result_and_name(module, function);
    }

    fn result_and_name(&mut self, module: &Module, function: &Global) {
        let ty = module.types().as_function(function.value_type).expect("a function's type");
        self.attributes(module, function.signature().map_or(Attributes::NONE, |it| it.result));
        self.put(" ");
        self.ty(module, ty.result);
        self.put(" ");
        self.ident(b'@', function.name());
    }

    /// The parentheses and what is in them. `put_name` may add to each parameter.
    pub(super) fn parameters(
        &mut self,
        module: &Module,
        function: &Global,
        mut put_name: impl FnMut(&mut Self, usize),
    ) {
        let ty = module.types().as_function(function.value_type).expect("a function's type");
        let attributes = function.signature().map_or(&[][..], |signature| &signature.params);
        self.put("(");
        self.list(ty.params.iter().enumerate(), |out, (position, &param)| {
            out.ty(module, param);
            out.attributes(module, attributes.get(position).copied().unwrap_or(Attributes::NONE));
            put_name(out, position);
        });
        self.put_if(ty.variadic, if ty.params.is_empty() { "..." } else { ", ..." });
        self.put(")");
    }

    /// What follows the parameters.
    pub(super) fn header_tail(&mut self, module: &Module, function: &Global) {
        self.put_if(function.unnamed_addr, LOCAL_UNNAMED_ADDR);
        self.code_space(module, function.address_space);
        self.attributes(module, function.signature().map_or(Attributes::NONE, |it| it.function));
    }
}

/// The weaker of the two markers that [`Global::unnamed_addr`] stands for.
const LOCAL_UNNAMED_ADDR: &str = " local_unnamed_addr";
