//! Writes a configuration file.

use serde::Serialize;

use super::{Config, field_name, syntax};

impl Config {
    /// A configuration file with every field, which reads back as this.
    pub fn to_ron(&self) -> String {
        let mut text = "(\n    version: 1,\n".to_owned();
        text += &line("passes", &self.passes);
        text += &line("mtriple", &self.mtriple);
        text += &line("mcpu", &self.processor.cpu);
        text += &line("mattr", &self.processor.features);
        text += &line("target", &self.target);
        let mut config = self.clone();
        for section in config.sections() {
            text += &format!("    {}: (\n", field_name(section));
            for (flag, field) in config.flags().filter(|it| it.1.section == section) {
                let value = field.value.text().unwrap_or_else(|| "None".to_owned());
                text += &format!("        {}: {value},\n", field_name(flag));
            }
            text += "    ),\n";
        }
        text + ")\n"
    }
}

fn line(name: &str, value: &impl Serialize) -> String {
    let style = ron::ser::PrettyConfig::new().new_line("\n    ");
    let value = syntax().to_string_pretty(value, style).expect("it is plain data");
    format!("    {name}: {value},\n")
}
