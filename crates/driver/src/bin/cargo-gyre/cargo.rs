//! The command that the user runs. It starts cargo, with this program as the wrapper of rustc.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

use gyre::cli::{self, FLAGS_VARIABLE, UserFlags, WrapperError};

use crate::variables;

const HELP: &str = "\
Builds a cargo project with Gyre in the place of LLVM's optimizer

Usage: cargo gyre build|run|test|bench [CARGO'S ARGUMENTS]
       cargo gyre explain [CARGO BUILD'S ARGUMENTS] [-- GYRE'S FLAGS]

The profile is release unless you name another, and the output is in target/gyre.
`explain` says what became of each loop in the workspace's own crates.
GYREFLAGS adds flags of gyre-opt for every crate.
";

/// The newest LLVM whose bitcode LLVM 22's tools read.
const NEWEST_LLVM: u32 = 22;

pub(crate) fn run(words: &[OsString]) -> Result<ExitCode, WrapperError> {
    let (subcommand, words) = words.split_first().map_or((None, words), |it| (it.0.to_str(), it.1));
    let (options, rest) = words.split_at(words.iter().take_while(|&it| it != "--").count());
    let (subcommand, own_flags, rest) = match subcommand {
        Some(name @ ("build" | "run" | "test" | "bench")) => (name, String::new(), rest),
        Some("explain") => ("build", explaining(rest.get(1..).unwrap_or_default())?, &[][..]),
        Some("help" | "--help" | "-h") => return print(HELP),
        Some("--version" | "-V") => {
            return print(concat!("cargo-gyre ", env!("CARGO_PKG_VERSION"), "\n"));
        }
        _ => return Err(WrapperError::Usage(format!("expected a command\n\n{HELP}"))),
    };
    if options.iter().any(|it| it == "--help" || it == "-h") {
        return print(HELP);
    }
    let mut options = options.to_vec();
    let mut command = wrapped_cargo()?;
    command.env(variables::OWN_FLAGS, own_flags).arg(subcommand);
    command.arg("--target-dir").arg(target_folder(&mut options)?.join("gyre"));
    let names_profile = !take_values(&mut options.clone(), "--profile").is_empty()
        || options.iter().any(|it| it == "--release" || it == "-r");
    if !names_profile && subcommand != "bench" {
        command.arg("--release");
    }
    cli::hand_over(command.args(options).args(rest))
}

fn print(text: &str) -> Result<ExitCode, WrapperError> {
    gyre::write_all(&mut io::stdout(), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// The flags of `explain`, checked and quoted.
fn explaining(words: &[OsString]) -> Result<String, WrapperError> {
    let words = words.iter().map(|word| word.to_string_lossy().into_owned());
    let flags = UserFlags(["--explain".to_owned()].into_iter().chain(words).collect());
    flags.fingerprint(&mut DefaultHasher::new())?;
    Ok(shlex::try_join(flags.0.iter().map(String::as_str)).map_err(io::Error::other)?)
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Cargo, with this program around rustc. The tools are checked here, once for the whole build.
fn wrapped_cargo() -> Result<Command, WrapperError> {
    cli::llvm_tool("llc", "llvm-22")?;
    let config = cargo_config2::Config::load().map_err(io::Error::other)?;
    let rustc = config.build.rustc.as_deref().map_or("rustc".as_ref(), |it| it.as_os_str());
    let has_newest_llvm = check_rustc(rustc)? == Some(NEWEST_LLVM);
    let (program, mut stamp) = (env::current_exe()?, DefaultHasher::new());
    program.metadata()?.modified()?.hash(&mut stamp);
    UserFlags::from_variable(FLAGS_VARIABLE)?.fingerprint(&mut stamp)?;
    let mut cargo = cargo();
    cargo.env_remove(variables::MAY_DUMP).env_remove(variables::LLD);
    if let Some(wrapper) = config.build.rustc_wrapper.filter(|it| *it != program) {
        cargo.env(variables::INNER_WRAPPER, wrapper);
    } else if has_newest_llvm {
        cargo.env(variables::MAY_DUMP, "1");
    }
    if has_newest_llvm && let Some(lld) = rust_lld(rustc)? {
        cargo.env(variables::LLD, lld);
    }
    cargo.env("RUSTC_WRAPPER", program).env(variables::FOLDER, env::current_dir()?);
    cargo.env(variables::STAMP, format!("{:016x}", stamp.finish()));
    Ok(cargo)
}

/// Refuses a rustc that is too new, and returns the version of its LLVM.
fn check_rustc(rustc: &OsStr) -> Result<Option<u32>, WrapperError> {
    let about = cli::succeed(Command::new(rustc).arg("-vV"))?;
    let version = about.lines().find_map(|line| line.strip_prefix("LLVM version: "));
    match version.and_then(|it| it.split('.').next()?.parse::<u32>().ok()) {
        Some(version) if version > NEWEST_LLVM => Err(WrapperError::Version {
            found: format!("this rustc has LLVM {version}, and Gyre reads up to {NEWEST_LLVM}"),
            remedy: "Run `rustup toolchain install 1.95`, and then `cargo +1.95 gyre`",
        }),
        version => Ok(version),
    }
}

/// The linker that rustup installs with rustc. Other distributions may have none.
fn rust_lld(rustc: &OsStr) -> Result<Option<PathBuf>, WrapperError> {
    let libraries = cli::succeed(Command::new(rustc).arg("--print=target-libdir"))?;
    let lld = Path::new(libraries.trim_end()).with_file_name("bin").join("rust-lld");
    Ok(lld.is_file().then_some(lld))
}

/// The folder that cargo itself would build in. A `--target-dir` is taken out of `options`.
fn target_folder(options: &mut Vec<OsString>) -> Result<PathBuf, WrapperError> {
    if let Some(folder) = take_values(options, "--target-dir").pop() {
        return Ok(folder.into());
    }
    let mut metadata = cargo();
    metadata.args(["metadata", "--quiet", "--no-deps", "--format-version=1"]);
    for flag in ["--manifest-path", "--config"] {
        for value in take_values(&mut options.clone(), flag) {
            metadata.arg(flag).arg(value);
        }
    }
    let metadata: serde_json::Value =
        serde_json::from_str(&cli::succeed(&mut metadata)?).map_err(io::Error::other)?;
    let folder = metadata["target_directory"].as_str();
    Ok(folder.ok_or_else(|| io::Error::other("cargo names no target folder"))?.into())
}

/// Removes each `FLAG VALUE` and `FLAG=VALUE`, and returns the values.
fn take_values(options: &mut Vec<OsString>, flag: &str) -> Vec<OsString> {
    let (mut values, mut words) = (Vec::new(), std::mem::take(options).into_iter());
    while let Some(word) = words.next() {
        match word.to_str().and_then(|it| it.strip_prefix(flag)) {
            Some("") => values.extend(words.next()),
            Some(rest) if rest.starts_with('=') => values.push(rest[1..].into()),
            _ => options.push(word),
        }
    }
    values
}
