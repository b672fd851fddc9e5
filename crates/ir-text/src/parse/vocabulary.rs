//! The keywords that are carried along as text. Knowing them tells where a run of them ends.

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
