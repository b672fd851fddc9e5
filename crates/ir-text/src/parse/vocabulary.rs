//! The keywords that are carried along as text. Knowing them tells where a run of them ends.

/// What follows an attribute's keyword.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    None,
    Type,
    Alignment,
    /// Anything in parentheses.
    Other,
    /// Anything in parentheses, or nothing.
    Optional,
}

/// What follows `word`, if it is an attribute.
#[rustfmt::skip]
pub(super) fn argument_of(word: &[u8]) -> Option<Argument> {
    Some(match word {
        b"allocalign" | b"allocptr" | b"alwaysinline" | b"argmemonly" | b"builtin" | b"cold"
        | b"convergent" | b"coro_elide_safe" | b"coro_only_destroy_when_complete"
        | b"dead_on_return" | b"dead_on_unwind" | b"disable_sanitizer_instrumentation"
        | b"fn_ret_thunk_extern" | b"hot" | b"hybrid_patchable" | b"immarg"
        | b"inaccessiblememonly" | b"inaccessiblemem_or_argmemonly" | b"inlinehint"
        | b"inreg" | b"jumptable" | b"minsize" | b"mustprogress" | b"naked" | b"nest"
        | b"noalias" | b"nobuiltin" | b"nocallback" | b"nocapture" | b"nocf_check"
        | b"nocreateundeforpoison" | b"nodivergencesource" | b"noduplicate" | b"noext"
        | b"nofree" | b"noimplicitfloat" | b"noinline" | b"nomerge" | b"nonlazybind"
        | b"nonnull" | b"noprofile" | b"norecurse" | b"noredzone" | b"noreturn"
        | b"nosanitize_bounds" | b"nosanitize_coverage" | b"nosync" | b"noundef"
        | b"nounwind" | b"null_pointer_is_valid" | b"optdebug" | b"optforfuzzing"
        | b"optnone" | b"optsize" | b"presplitcoroutine" | b"readnone" | b"readonly"
        | b"returned" | b"returns_twice" | b"safestack" | b"sanitize_address"
        | b"sanitize_alloc_token" | b"sanitize_hwaddress" | b"sanitize_memory"
        | b"sanitize_memtag" | b"sanitize_numerical_stability" | b"sanitize_realtime"
        | b"sanitize_realtime_blocking" | b"sanitize_thread" | b"sanitize_type"
        | b"shadowcallstack" | b"signext" | b"skipprofile" | b"speculatable"
        | b"speculative_load_hardening" | b"ssp" | b"sspreq" | b"sspstrong" | b"strictfp"
        | b"swiftasync" | b"swifterror" | b"swiftself" | b"willreturn" | b"writable"
        | b"writeonly" | b"zeroext" => Argument::None,
        b"byref" | b"byval" | b"elementtype" | b"inalloca" | b"preallocated" | b"sret" => {
            Argument::Type
        }
        b"align" | b"alignstack" => Argument::Alignment,
        b"allockind" | b"allocsize" | b"captures" | b"dereferenceable"
        | b"dereferenceable_or_null" | b"initializes" | b"memory" | b"nofpclass" | b"range"
        | b"vscale_range" => Argument::Other,
        b"uwtable" => Argument::Optional,
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) fn is_convention(word: &[u8]) -> bool {
    matches!(
        word,
        b"cc" | b"ccc" | b"fastcc" | b"coldcc" | b"tailcc" | b"anyregcc" | b"ghccc"
        | b"graalcc" | b"hhvmcc" | b"hhvm_ccc" | b"swiftcc" | b"swifttailcc"
        | b"cxx_fast_tlscc" | b"cfguard_checkcc" | b"preserve_mostcc" | b"preserve_allcc"
        | b"preserve_nonecc" | b"intel_ocl_bicc" | b"win64cc" | b"x86_stdcallcc"
        | b"x86_fastcallcc" | b"x86_thiscallcc" | b"x86_vectorcallcc" | b"x86_regcallcc"
        | b"x86_intrcc" | b"x86_64_sysvcc" | b"arm_apcscc" | b"arm_aapcscc"
        | b"arm_aapcs_vfpcc" | b"aarch64_vector_pcs" | b"aarch64_sve_vector_pcs"
        | b"aarch64_sme_preservemost_from_x0" | b"aarch64_sme_preservemost_from_x1"
        | b"aarch64_sme_preservemost_from_x2" | b"msp430_intrcc" | b"avr_intrcc"
        | b"avr_signalcc" | b"m68k_rtdcc" | b"ptx_kernel" | b"ptx_device" | b"spir_kernel"
        | b"spir_func" | b"riscv_vector_cc" | b"riscv_vls_cc" | b"amdgpu_vs" | b"amdgpu_ls"
        | b"amdgpu_hs" | b"amdgpu_es" | b"amdgpu_gs" | b"amdgpu_ps" | b"amdgpu_cs"
        | b"amdgpu_cs_chain" | b"amdgpu_cs_chain_preserve" | b"amdgpu_kernel"
        | b"amdgpu_gfx" | b"amdgpu_gfx_whole_wave" | b"cheriot_compartmentcallcc"
        | b"cheriot_compartmentcalleecc" | b"cheriot_librarycallcc"
        | [b'c', b'c', b'0'..=b'9', ..]
    )
}

/// Whether `!word(...)` is a specialized metadata node.
#[rustfmt::skip]
pub(crate) fn is_node_name(word: &[u8]) -> bool {
    matches!(
        word,
        b"DIArgList" | b"DIAssignID" | b"DIBasicType" | b"DICommonBlock" | b"DICompileUnit"
        | b"DICompositeType" | b"DIDerivedType" | b"DIEnumerator" | b"DIExpression"
        | b"DIFile" | b"DIFixedPointType" | b"DIGenericSubrange" | b"DIGlobalVariable"
        | b"DIGlobalVariableExpression" | b"DIImportedEntity" | b"DILabel"
        | b"DILexicalBlock" | b"DILexicalBlockFile" | b"DILocalVariable" | b"DILocation"
        | b"DIMacro" | b"DIMacroFile" | b"DIModule" | b"DINamespace" | b"DIObjCProperty"
        | b"DIStringType" | b"DISubprogram" | b"DISubrange" | b"DISubrangeType"
        | b"DISubroutineType" | b"DITemplateTypeParameter" | b"DITemplateValueParameter"
        | b"GenericDINode"
    )
}
