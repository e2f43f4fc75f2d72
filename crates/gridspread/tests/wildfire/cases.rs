use std::collections::HashMap;
use std::ops::Index;

/// A row of a table of another program's results. Indexing gives its numbers.
#[derive(Debug)]
pub struct Row {
    fields: HashMap<String, String>,
    pub numbers: HashMap<String, f64>,
}

impl Row {
    pub fn text(&self, name: &str) -> &str {
        &self.fields[name]
    }
}

impl<Name: AsRef<str>> Index<Name> for Row {
    type Output = f64;

    fn index(&self, name: Name) -> &f64 {
        &self.numbers[name.as_ref()]
    }
}

pub fn reference_rows(name: &str) -> Vec<Row> {
    let path = format!("{}/../../../shared/cases/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).expect(&path);
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header: Vec<String> = lines.next().unwrap().collect();
    let number = |(name, field): (&String, &String)| Some((name.clone(), field.parse().ok()?));
    let rows = lines.map(|fields| header.iter().cloned().zip(fields).collect::<HashMap<_, _>>());
    rows.map(|fields| Row { numbers: fields.iter().filter_map(number).collect(), fields }).collect()
}
