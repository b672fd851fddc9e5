//! The wrapper of rustc, which cargo starts for each crate.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use gyre::cli::{self, Draft, Threads, WrapperError, tell};

use crate::codegen::{self, Codegen};
use crate::invocation::Invocation;
use crate::{front_end, linker, variables};

/// The options that ask for LTO, which would hand every crate back to LLVM's optimizer.
const LTO: [&str; 2] = ["lto", "linker-plugin-lto"];

/// The options that [`front_end`] and the wrapper of the linker replace.
const REPLACED: [&str; 6] =
    [LTO[0], LTO[1], "embed-bitcode", "codegen-units", "incremental", "linker"];

pub(crate) fn run(
    rustc: &OsStr,
    words: &[OsString],
    threads: &Threads,
) -> Result<ExitCode, WrapperError> {
    let mut command = match env::var_os(variables::INNER_WRAPPER) {
        Some(wrapper) => {
            let mut command = Command::new(wrapper);
            command.arg(rustc);
            command
        }
        None => Command::new(rustc),
    };
    let Some(text) = expand(words)? else { return cli::hand_over(command.args(words)) };
    let invocation = Invocation::parse(text);
    if !invocation.is_build() {
        return cli::hand_over(command.args(words));
    }
    let (name, need) = (invocation.crate_name(), invocation.need());
    if !invocation.is_rlib() && LTO.iter().any(|option| invocation.is_on(option)) {
        tell(format!("cargo gyre: note: {name}: LTO is off; Gyre works on one crate at a time"));
    }
    if let Some(purpose) = need.filter(|_| invocation.level().is_some()) {
        tell(format!("cargo gyre: note: {name}: using LLVM's optimizer, not Gyre, for {purpose}"));
    }
    let scratch = Draft::folder()?;
    let has_file = words.iter().any(|word| word.as_encoded_bytes().starts_with(b"@"));
    let file = has_file.then(|| scratch.path().join("arguments"));
    let Some(level) = invocation.level().filter(|_| need.is_none()) else {
        // The other crates hold no bitcode for LTO to work on.
        add_arguments(&mut command, &invocation.words_without(&LTO), file)?;
        return cli::status(&mut command).map(cli::exit_code);
    };
    let flags = codegen::flags(&invocation)?;
    // A build that failed or was interrupted has left its module.
    front_end::remove_module(&invocation)?;
    let added = front_end::arguments(&invocation, &flags);
    let mut arguments = invocation.words_without(&REPLACED);
    arguments.extend(added.iter().map(String::as_str));
    add_arguments(&mut command, &arguments, file)?;
    let log = linker::interpose(&mut command, &invocation, scratch.path())?;
    let status = cli::status(&mut command)?;
    gyre::write_all(&mut io::stderr(), &fs::read(log)?)?;
    if status.success() {
        let module = front_end::module(&invocation)?;
        let codegen = Codegen { invocation: &invocation, module: &module, level, flags };
        for archive in invocation.archives() {
            compile_members(&archive, &codegen, threads)?;
        }
        front_end::remove_module(&invocation)?;
        add_dependencies(&invocation)?;
    }
    Ok(cli::exit_code(status))
}

/// Passes the arguments in `file` if there is one, as cargo does when they are too long for a command.
fn add_arguments(rustc: &mut Command, arguments: &[&str], file: Option<PathBuf>) -> io::Result<()> {
    match file {
        Some(path) => {
            fs::write(&path, arguments.join("\n"))?;
            rustc.arg(format!("@{}", path.display()))
        }
        None => rustc.args(arguments),
    };
    Ok(())
}

/// The arguments, with those of each `@FILE`. There are none if rustc will refuse one as no text.
fn expand(words: &[OsString]) -> io::Result<Option<Vec<String>>> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(word) = word.to_str() else { return Ok(None) };
        match word.strip_prefix('@') {
            Some(path) => expanded.extend(fs::read_to_string(path)?.lines().map(String::from)),
            None => expanded.push(word.to_owned()),
        }
    }
    Ok(Some(expanded))
}

/// Replaces the bitcode in an archive with machine code.
fn compile_members(
    archive: &Path,
    codegen: &Codegen,
    threads: &Threads,
) -> Result<(), WrapperError> {
    let (archiver, folder) = (cli::llvm_tool("llvm-ar", "llvm-22")?, Draft::folder()?);
    cli::succeed(Command::new(&archiver).arg("x").arg("--output").args([folder.path(), archive]))?;
    let mut objects = Vec::new();
    for entry in fs::read_dir(folder.path())? {
        let member = entry?.path();
        if codegen.compile_in_place(&member, threads, &mut io::stderr())? {
            objects.push(member);
        }
    }
    if !objects.is_empty() {
        cli::succeed(Command::new(&archiver).arg("r").arg(archive).args(objects))?;
    }
    Ok(())
}

/// Has cargo rebuild the crate when Gyre or its flags change, as if the crate had used `env!`.
fn add_dependencies(invocation: &Invocation) -> io::Result<()> {
    let mut dep_info = fs::OpenOptions::new().append(true).open(invocation.dep_info())?;
    let own_flags = invocation.is_own().then_some(variables::OWN_FLAGS);
    for name in [variables::STAMP].into_iter().chain(own_flags) {
        let value = env::var(name).unwrap_or_default().replace('\\', "\\\\").replace('\n', "\\n");
        writeln!(dep_info, "\n# env-dep:{name}={value}")?;
    }
    Ok(())
}
