//! `cargo xtask tidy`: rules about the repository that no compiler checks.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use crate::tally::Tally;
use crate::tool::CommandExt;
use crate::{cargo, paths};

const ARCHITECTURE: &str = "docs/architecture.md";

/// Returns a line for each breach.
type Rule = fn() -> Result<Vec<String>>;

const RULES: [(&str, Rule); 5] = [
    ("each module starts with a doc comment", undocumented_modules),
    ("a crate depends only on those above it in the architecture's table", upward_dependencies),
    ("each link in the manual leads somewhere", broken_links),
    ("the package has the workspace's release profile", differing_profile),
    ("the library alone builds nothing for command lines or web pages", heavy_dependencies),
];

pub(crate) fn run() -> Result<()> {
    let mut tally = Tally::default();
    for (name, rule) in RULES {
        let outcome = rule().and_then(|breaches| {
            ensure!(breaches.is_empty(), breaches.join("\n"));
            Ok(())
        });
        tally.record(name, &outcome);
    }
    tally.finish()
}

/// Every file with this extension, but for generated and hidden ones, with its text.
fn files(extension: &str) -> Result<Vec<(PathBuf, String)>> {
    let is_ours = |entry: &DirEntry| {
        let is_build_folder = entry.file_name() == "target" && !entry.path().join("src").exists();
        !is_build_folder && !entry.file_name().to_string_lossy().starts_with('.')
    };
    let walk = WalkDir::new(paths::root()).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(is_ours) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            let text = fs::read_to_string(&path)?;
            files.push((path, text));
        }
    }
    Ok(files)
}

fn undocumented_modules() -> Result<Vec<String>> {
    let bare = files("rs")?.into_iter().filter(|(_, text)| !text.starts_with("//!"));
    Ok(bare.map(|(path, _)| paths::relative(&path).display().to_string()).collect())
}

/// The first column of the table of crates: for each row, its folders under `crates`.
struct Layers(Vec<Vec<String>>);

impl Layers {
    fn read(page: &str) -> Self {
        let rows = page.lines().skip_while(|line| !line.starts_with("| crate")).skip(2);
        let cells = rows.map_while(|row| row.strip_prefix('|')?.split('|').next());
        Self(
            cells
                .map(|cell| cell.split('`').skip(1).step_by(2).map(String::from).collect())
                .collect(),
        )
    }

    /// The first row that names the folder, or its parent with `/*`.
    fn row(&self, folder: &str) -> Option<usize> {
        let names = |name: &String| match name.strip_suffix('*') {
            Some(parent) => folder.starts_with(parent),
            None => name == folder,
        };
        self.0.iter().position(|row| row.iter().any(names))
    }

    /// Crates of one row, such as the transforms, may use each other.
    fn breaches(&self, user: &str, used: &[String]) -> Vec<String> {
        let Some(row) = self.row(user) else { return vec![format!("{user} is not in the table")] };
        let below = used.iter().filter(|used| self.row(used).is_some_and(|other| other > row));
        below.map(|used| format!("{user} depends on {used}")).collect()
    }
}

fn upward_dependencies() -> Result<Vec<String>> {
    let layers = Layers::read(&fs::read_to_string(paths::root().join(ARCHITECTURE))?);
    let crates = paths::root().join("crates");
    let folder = |path: &Path| Some(path.strip_prefix(&crates).ok()?.to_str()?.to_owned());
    let mut breaches = Vec::new();
    for package in cargo::packages(paths::root(), &["--no-deps"])? {
        let Some(user) = folder(cargo::folder_of(&package)?) else { continue };
        let dependencies = package["dependencies"].as_array().into_iter().flatten();
        let used: Vec<String> = dependencies
            .filter(|dependency| dependency["kind"] != "dev")
            .filter_map(|dependency| folder(Path::new(dependency["path"].as_str()?)))
            .collect();
        breaches.extend(layers.breaches(&user, &used));
    }
    Ok(breaches)
}

fn broken_links() -> Result<Vec<String>> {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)")?;
    let mut breaches = Vec::new();
    for (page, text) in files("md")? {
        for found in link.captures_iter(&text) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |anchor| fs::read_to_string(&target).is_ok_and(|it| has_heading(&it, anchor));
            if !found.get(2).map_or_else(|| target.exists(), |anchor| has(anchor.as_str())) {
                breaches.push(format!("{}: {}", paths::relative(&page).display(), &found[0][1..]));
            }
        }
    }
    Ok(breaches)
}

fn has_heading(page: &str, anchor: &str) -> bool {
    let mut headings = page.lines().filter_map(|line| line.strip_prefix('#'));
    headings.any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it.is_alphanumeric() || "-_".contains(it)).eq(anchor.chars())
    })
}

/// `cargo package` drops the workspace's profiles, so the package has a copy.
fn differing_profile() -> Result<Vec<String>> {
    let profile = |manifest: &str| -> Result<toml::Value> {
        let table: toml::Table = fs::read_to_string(paths::root().join(manifest))?.parse()?;
        let release = table.get("profile").and_then(|profiles| profiles.get("release"));
        release.cloned().with_context(|| format!("{manifest} has no release profile"))
    };
    let (workspace, package) = (profile("Cargo.toml")?, profile("crates/driver/Cargo.toml")?);
    Ok(Vec::from_iter((workspace != package).then(|| format!("{package} is not {workspace}"))))
}

fn heavy_dependencies() -> Result<Vec<String>> {
    let flags = ["-p", "gyre", "--no-default-features", "--edges=normal", "--prefix=none"];
    let tree = cargo::command("tree").args(flags).read()?;
    let is_built = |name: &&str| tree.lines().any(|line| line.split(' ').next() == Some(name));
    Ok(["clap", "indicatif", "layout-rs"].into_iter().filter(is_built).map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependencies_point_up_the_table() {
        let page =
            "| crate | job |\n|---|---|\n| `ir` | `x` |\n| `pass/copy` | |\n| `pass/*` | |\n";
        let breaches = |user, used: &str| Layers::read(page).breaches(user, &[used.to_owned()]);
        assert!(breaches("pass/unroll", "ir").is_empty());
        assert!(breaches("pass/unroll", "pass/peel").is_empty());
        assert_eq!(breaches("pass/copy", "pass/peel"), ["pass/copy depends on pass/peel"]);
        assert_eq!(breaches("x", "ir"), ["x is not in the table"]);
    }

    #[test]
    fn anchors_are_headings_without_punctuation() {
        assert!(has_heading("# One\n## Clang, `rustc` and make\n", "clang-rustc-and-make"));
        assert!(!has_heading("# One\ntwo\n", "two"));
    }
}
