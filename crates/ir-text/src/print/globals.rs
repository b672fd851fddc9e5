//! Globals as the IR describes them, for where there is no text to copy.

use gyre_ir::{
    Global, GlobalId, GlobalKind, Linkage, Module, Signature, Symbol, ThreadLocal, Variable,
};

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
        let variable = match &global.kind {
            GlobalKind::Function(signature) => return self.declaration(module, global, signature),
            GlobalKind::Variable(variable) => *variable,
            GlobalKind::Alias | GlobalKind::IFunc => Variable::default(),
        };
        let initializer = module.initializer(id);
        self.ident(b'@', global.name());
        self.put(" =");
        self.put_if(global.linkage == Linkage::External && initializer.is_none(), " external");
        self.linking(global);
        match global.thread_local {
            Some(ThreadLocal::GeneralDynamic) => self.put(" thread_local"),
            Some(model) => self.put(format!(" thread_local({})", model.keyword())),
            None => {}
        }
        self.optional_word(global.unnamed_addr.map(|it| it.keyword()));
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
        self.placement(module, global, ", ");
        if let Some(align) = variable.align {
            self.number_after(", align ", align.bytes());
        }
        self.global_attachments(module, global, ", !");
        if let Some(attributes) = variable.attributes {
            self.function_attributes(module, attributes);
        }
        self.put("\n");
    }

    fn declaration(&mut self, module: &Module, function: &Global, signature: &Signature) {
        self.put("declare");
        self.global_attachments(module, function, " !");
        self.up_to_name(module, function, signature);
        self.parameters(module, function, signature, |_, _| {});
        self.after_parameters(module, function, signature);
        self.put("\n");
    }

    /// From `define` to the name.
    pub(super) fn header_head(
        &mut self,
        module: &Module,
        function: &Global,
        signature: &Signature,
    ) {
        self.put("define");
        self.up_to_name(module, function, signature);
    }

    /// From the parameters of a definition to its body.
    pub(super) fn header_tail(
        &mut self,
        module: &Module,
        function: &Global,
        signature: &Signature,
    ) {
        self.after_parameters(module, function, signature);
        self.global_attachments(module, function, " !");
    }

    fn up_to_name(&mut self, module: &Module, function: &Global, signature: &Signature) {
        let ty = module.types().as_function(function.value_type).expect("a function's type");
        self.linking(function);
        if let Some(convention) = signature.convention {
            self.put_spaced(module.symbol_text(convention));
        }
        self.attributes(module, signature.result);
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
        signature: &Signature,
        mut put_name: impl FnMut(&mut Self, usize),
    ) {
        let ty = module.types().as_function(function.value_type).expect("a function's type");
        self.put("(");
        self.list(ty.params.iter().enumerate(), |out, (position, &param)| {
            out.ty(module, param);
            out.attributes(module, signature.param(position));
            put_name(out, position);
        });
        self.put_if(ty.variadic, if ty.params.is_empty() { "..." } else { ", ..." });
        self.put(")");
    }

    fn after_parameters(&mut self, module: &Module, function: &Global, signature: &Signature) {
        self.optional_word(function.unnamed_addr.map(|it| it.keyword()));
        self.code_space(module, function.address_space);
        self.function_attributes(module, signature.function);
        self.placement(module, function, " ");
        self.labelled_string(module, " ", "gc", signature.gc);
        for (word, constant) in [
            (" prefix ", &signature.prefix),
            (" prologue ", &signature.prologue),
            (" personality ", &signature.personality),
        ] {
            if let Some(constant) = constant {
                self.put(word);
                self.typed_constant(module, constant);
            }
        }
    }

    fn linking(&mut self, global: &Global) {
        self.optional_word((global.linkage != Linkage::External).then(|| global.linkage.keyword()));
        self.put_if(global.is_dso_local, " dso_local");
        self.optional_word(global.visibility.map(|it| it.keyword()));
        self.optional_word(global.dll_storage.map(|it| it.keyword()));
    }

    fn placement(&mut self, module: &Module, global: &Global, separator: &str) {
        let placement = &global.placement;
        self.labelled_string(module, separator, "section", placement.section);
        self.labelled_string(module, separator, "partition", placement.partition);
        self.labelled_string(module, separator, "code_model", placement.code_model);
        for mark in &placement.sanitizer_marks {
            self.put(format!("{separator}{mark}"));
        }
        if let Some(comdat) = &placement.comdat {
            self.put(format!("{separator}comdat"));
            if comdat != global.name() {
                self.put("(");
                self.ident(b'$', comdat);
                self.put(")");
            }
        }
        if let Some(align) = placement.code_align {
            self.number_after(" align ", align.bytes());
        }
    }

    fn global_attachments(&mut self, module: &Module, global: &Global, separator: &str) {
        for attachment in &global.attachments {
            self.put(separator);
            self.put(module.md_kind_name(attachment.kind));
            self.md_after(" !", module, attachment.node);
        }
    }

    fn labelled_string(
        &mut self,
        module: &Module,
        separator: &str,
        label: &str,
        text: Option<Symbol>,
    ) {
        if let Some(text) = text {
            self.put(format!("{separator}{label} "));
            self.quoted(module.symbol_text(text));
        }
    }

    fn optional_word(&mut self, word: Option<&str>) {
        self.put_spaced(word.unwrap_or_default().as_bytes());
    }
}
