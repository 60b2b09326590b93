//! The log as a file: for reading, for a spreadsheet, or for a program.

use super::Timeline;
use super::record::Line;
use super::view::{LogFilter, LogFormat};
use crate::number::Number;
use crate::world::duration_of;

const COLUMNS: [&str; 10] = ["step", "tick", "seconds", "kind", "unit", "other", "pool", "change", "balance", "text"];

enum Cell {
    Empty,
    Number(String),
    Text(String),
}

impl Timeline {
    pub(super) fn export(&self, filter: LogFilter, format: LogFormat) -> String {
        let selection = self.select(filter);
        let lines = selection.lines.iter().map(|&line| &self.recording.lines[line as usize]);
        let mut out = String::new();
        match format {
            LogFormat::Text => {
                out.extend(selection.account.iter().map(|account| format!("Opening balance {}\n", account.opening)));
                out.extend(lines.map(|line| self.plain_line(line, selection.account.is_some())));
                out.extend(selection.account.iter().map(|account| format!("Closing balance {}\n", account.closing)));
            }
            LogFormat::Csv => {
                // Without the byte order mark, Excel reads the file in the system's code page.
                out = format!("\u{feff}{}\r\n", COLUMNS.join(","));
                out.extend(lines.map(|line| self.cells(line).map(csv).join(",") + "\r\n"));
            }
            LogFormat::Json => {
                out += "{\n  \"version\": 1,\n";
                out.extend(selection.account.iter().map(|account| {
                    format!("  \"opening\": {},\n  \"closing\": {},\n", account.opening, account.closing)
                }));
                out += "  \"lines\": [";
                for (index, line) in lines.enumerate() {
                    let field = |(name, cell)| format!("\"{name}\": {}", json(cell));
                    let fields: Vec<_> = COLUMNS.into_iter().zip(self.cells(line)).map(field).collect();
                    out += &format!("{}\n    {{{}}}", if index == 0 { "" } else { "," }, fields.join(", "));
                }
                out += "\n  ]\n}\n";
            }
        }
        out
    }

    fn plain_line(&self, line: &Line, in_account: bool) -> String {
        let movement = line.movement.filter(|_| in_account);
        let figures = movement.map(|movement| format!("  {} = {}", super::signed(movement.delta), movement.value));
        let time = self.narrator().duration(duration_of(line.entry.tick));
        format!("{time:>7}  {}{}\n", self.sentence(line), figures.unwrap_or_default())
    }

    fn cells(&self, line: &Line) -> [Cell; COLUMNS.len()] {
        let number = |number: Option<Number>| number.map_or(Cell::Empty, |number| Cell::Number(number.to_string()));
        let text = |text: Option<String>| text.map_or(Cell::Empty, Cell::Text);
        let label = |unit| self.narrator().label(unit);
        [
            Cell::Number(line.step.to_string()),
            Cell::Number(line.entry.tick.to_string()),
            number(duration_of(line.entry.tick).over(Number::whole(self.catalog.rate.into())).ok()),
            Cell::Text(line.kind().name().to_owned()),
            text(line.unit.map(label)),
            text(line.other.map(label)),
            text(line.movement.map(|movement| self.catalog.pools[movement.pool].name.to_string())),
            number(line.movement.map(|movement| movement.delta)),
            number(line.movement.map(|movement| movement.value)),
            Cell::Text(self.sentence(line)),
        ]
    }
}

/// A spreadsheet runs text that starts like a formula, and some split cells at a semicolon or a tab even in quotes.
fn csv(cell: Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) => number,
        Cell::Text(text) => {
            let (mut quoted, mut may_start_cell) = (String::from('"'), true);
            for character in text.chars() {
                if may_start_cell && matches!(character, '=' | '+' | '-' | '@') {
                    quoted.push('\'');
                }
                quoted.extend((character == '"').then_some('"').into_iter().chain([character]));
                may_start_cell =
                    matches!(character, ';' | '\t' | '\r' | '\n') || (may_start_cell && matches!(character, ' ' | '"'));
            }
            quoted + "\""
        }
    }
}

fn json(cell: Cell) -> String {
    match cell {
        Cell::Empty => "null".to_owned(),
        Cell::Number(number) => number,
        Cell::Text(text) => {
            let mut quoted = String::from('"');
            for character in text.chars() {
                match character {
                    '"' | '\\' => quoted.extend(['\\', character]),
                    ..' ' => quoted += &format!("\\u{:04x}", u32::from(character)),
                    _ => quoted.push(character),
                }
            }
            quoted + "\""
        }
    }
}
