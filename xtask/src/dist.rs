//! `cargo xtask dist`: installs Gyre outside the checkout in both ways that users do, and runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::console::{self, say};
use crate::tally::Tally;
use crate::tool::CommandExt;
use crate::{cargo, paths};

/// What rustc must be given for each binary.
const RELEASE_FLAGS: [&str; 2] = ["-C lto=fat", "-C codegen-units=1"];

/// The manifest of a project whose only source is an example.
const RISES: &str = "package = { name = 'rises', edition = '2024' }\nbin = [{ name = 'rises', path = '../rises.rs' }]";

/// Gives the arguments of `cargo install`, and may keep files in the folder.
type Route = fn(&Path) -> Result<Vec<String>>;

pub(crate) fn run() -> Result<()> {
    let mut tally = Tally::default();
    for (name, route) in [("from git", from_git as Route), ("from packages", from_packages)] {
        let _activity = console::activity(&format!("installing {name}"));
        let outcome = attempt(route);
        if outcome.is_ok() {
            say!("ok   {name}: built with the release settings, and each program runs");
        }
        tally.record(name, &outcome);
    }
    tally.finish()
}

fn attempt(route: Route) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    install(folder, &route(folder)?)?;
    for example in ["loops.ll", "blur.c", "rises.rs"] {
        fs::copy(paths::root().join("examples").join(example), folder.join(example))?;
    }
    let run = |program: &str, arguments: &[&str]| {
        Command::new(folder.join("bin").join(program)).current_dir(folder).args(arguments).read()
    };
    run("gyre-opt", &["-O2", "loops.ll", "-o", "optimized.ll"])?;
    let summary = run("gyre-check", &["loops.ll", "optimized.ll"])?;
    ensure!(summary.contains("checked 2 of 2 changed"), "gyre-check says: {summary}");
    run("gyre-cc", &["-O2", "blur.c", "-o", "bin/blur"])?;
    run("gyre-cxx", &["-O2", "-c", "-xc", "blur.c"])?;
    ensure!(run("blur", &[])? == "9604\n", "gyre-cc built a wrong program");
    fs::create_dir(folder.join("rises"))?;
    fs::write(folder.join("rises/Cargo.toml"), RISES)?;
    let printed = run("cargo-gyre", &["gyre", "run", "--manifest-path=rises/Cargo.toml"])?;
    ensure!(printed == "4\n", "cargo gyre built a wrong program");
    Ok(())
}

fn install(folder: &Path, source: &[String]) -> Result<()> {
    let log = folder.join("build.log");
    let mut install = cargo::command("install");
    install.current_dir(folder).args(["--verbose", "--root=.", "--target-dir=build"]).args(source);
    let outcome = install.stderr(fs::File::create(&log)?).read();
    let log = fs::read_to_string(log)?;
    outcome.with_context(|| log.clone())?;
    for binary in ["gyre_opt", "gyre_check", "gyre_cc", "gyre_cxx", "cargo_gyre"] {
        let rustc = log.lines().find(|line| line.contains(&format!("--crate-name {binary} ")));
        let rustc = rustc.with_context(|| format!("{binary} was not built"))?;
        for flag in RELEASE_FLAGS {
            ensure!(rustc.contains(flag), "{binary} was built without {flag}");
        }
    }
    Ok(())
}

/// The last commit, without what has changed since.
fn from_git(_: &Path) -> Result<Vec<String>> {
    let url = format!("file://{}", paths::root().display());
    Ok(["--locked", "--git", &url, "gyre"].map(String::from).into())
}

/// The unpacked packages stand in for a registry's.
fn from_packages(folder: &Path) -> Result<Vec<String>> {
    let mut package = cargo::command("package");
    package.args(["--workspace", "--no-verify", "--allow-dirty", "--target-dir"]).arg(folder);
    package.read()?;
    let mut arguments = Vec::new();
    for member in cargo::packages(paths::root(), &["--no-deps"])? {
        let name = member["name"].as_str().context("a package has no name")?;
        let version = member["version"].as_str().context("a package has no version")?;
        let unpacked = unpack(folder, &format!("{name}-{version}"))?;
        arguments.push(match name {
            "gyre" => format!("--path={}", unpacked.display()),
            _ => format!("--config=patch.crates-io.{name}.path={unpacked:?}"),
        });
    }
    Ok(arguments)
}

fn unpack(folder: &Path, package: &str) -> Result<PathBuf> {
    Command::new("tar")
        .current_dir(folder)
        .arg("-xf")
        .arg(format!("package/{package}.crate"))
        .run()?;
    Ok(folder.join(package))
}
